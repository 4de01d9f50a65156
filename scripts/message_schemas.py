"""JSON Schema for each message, and the AsyncAPI document, from the models."""

from typing import Any

from pydantic import TypeAdapter

from deemster.engine.judge.request import JudgeRequest
from deemster.engine.judge.result import JudgeResult
from deemster.engine.scoring.request import ScoringRequest
from deemster.engine.scoring.result import ScoringResult
from deemster.engine.selection.request import SelectionRequest
from deemster.engine.selection.result import SelectionResult
from deemster.messages.kinds import KINDS
from deemster.messages.models import Addressed, Advice, Rejection, Stamp
from deemster.streams.names import ADVISORS, WORKERS, Partition

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_SHAPES = {
    "judge": (JudgeRequest, JudgeResult),
    "selection": (SelectionRequest, SelectionResult),
    "scoring": (ScoringRequest, ScoringResult),
}


def message_schemas() -> dict[str, Schema]:
    schemas = {}
    for kind, (request, result) in _SHAPES.items():
        schemas[f"{kind}-request"] = _schema(request, Addressed, kind={"enum": [kind, None]})
        schemas[f"{kind}-result"] = _schema(result, Stamp, kind={"const": kind})
    schemas |= {"rejection": _schema(Rejection), "advice": _schema(Advice)}
    return {name: {"$schema": _DIALECT, **s, "title": name} for name, s in schemas.items()}


def asyncapi(version: str) -> Schema:
    names = Partition("evaluation")
    channels = {f"{kind}-requests": (names.requests(kind), [f"{kind}-request"]) for kind in KINDS}
    channels |= {
        "results": (names.results, [f"{kind}-result" for kind in KINDS]),
        "rejected": (names.rejected, ["rejection"]),
        "advice": (names.advice, ["advice"]),
    }
    operations = {
        **{f"evaluate-{kind}": ("receive", f"{kind}-requests", WORKERS) for kind in KINDS},
        "advise": ("receive", "judge-requests", ADVISORS),
        "publish-result": ("send", "results", WORKERS),
        "publish-rejection": ("send", "rejected", WORKERS),
        "publish-advice": ("send", "advice", ADVISORS),
    }
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "deemster",
            "version": version,
            "description": "Each channel is a Redis Stream. A payload is the JSON in an entry's "
            "field __data__; a request may use the field data instead.",
        },
        "defaultContentType": "application/json",
        "servers": {"redis": {"host": "127.0.0.1:6379", "pathname": "/0", "protocol": "redis"}},
        "channels": {
            name: {
                "address": address,
                "messages": {m: {"$ref": f"#/components/messages/{m}"} for m in messages},
            }
            for name, (address, messages) in channels.items()
        },
        "operations": {
            name: {
                "action": action,
                "channel": {"$ref": f"#/channels/{channel}"},
                "summary": f"By the group {group}.",
            }
            for name, (action, channel, group) in operations.items()
        },
        "components": {
            "messages": {
                name: {"name": name, "payload": _embedded(name, schema)}
                for name, schema in message_schemas().items()
            }
        },
    }


def _schema(shape: Any, beside: Any = None, **properties: Schema) -> Schema:
    """A message is one flat object: the kind's own fields, and those `beside` them."""
    schema = TypeAdapter(shape).json_schema()
    if beside is not None:
        more = TypeAdapter(beside).json_schema()
        schema["type"] = "object"
        schema["properties"] = schema.get("properties", {}) | more["properties"] | properties
        schema["required"] = [*schema.get("required", []), *more.get("required", [])]
    return dict(_without_titles(schema))


def _without_titles(value: Any) -> Any:
    """Pydantic gives every field a title that only repeats its name."""
    if isinstance(value, list):
        return [_without_titles(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {k: v for k, v in value.items() if not (k == "title" and isinstance(v, str))}
    return {key: _without_titles(item) for key, item in kept.items()}


def _embedded(name: str, value: Any) -> Any:
    """Inside the AsyncAPI document, a schema's references start from that document's root."""
    if isinstance(value, list):
        return [_embedded(name, item) for item in value]
    if isinstance(value, dict):
        return {key: _embedded(name, item) for key, item in value.items() if key != "$schema"}
    if isinstance(value, str) and value.startswith("#/$defs/"):
        return f"#/components/messages/{name}/payload{value[1:]}"
    return value
