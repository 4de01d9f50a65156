"""The bodies and replies in the OpenAPI document, which FastAPI cannot tell from raw routes.

The examples of replies are not written down: they are what the routes answer to the examples.
"""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import orjson
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from deemster.engine.core.values import JsonObject
from deemster.engine.judge.request import JudgeRequest
from deemster.engine.judge.result import JudgeResult
from deemster.engine.scoring.request import ScoringRequest
from deemster.engine.scoring.result import ScoringResult
from deemster.engine.selection.request import SelectionRequest
from deemster.engine.selection.result import SelectionResult
from deemster.messages.kinds import KINDS
from deemster.messages.models import Rejection
from deemster.service.http import replies


class Detail(TypedDict):
    detail: str


class Envelope(TypedDict):
    """`ok` is false only if something could not be evaluated."""

    ok: bool
    warnings: list[str]
    errors: list[str]


class PieceReply(Envelope):
    data: ScoringResult | None


class BatchResult(TypedDict):
    id: str
    result: ScoringResult


class BatchResults(TypedDict):
    results: list[BatchResult]


class BatchReply(Envelope):
    data: BatchResults


class _Operation(NamedTuple):
    route: replies.Route
    body: Any
    reply: Any
    refusal: Any
    examples: Mapping[str, object]


def _operations() -> dict[str, _Operation]:
    examples = files("deemster") / "examples"
    requests: JsonObject = {
        kind: orjson.loads((examples / f"{kind}.json").read_bytes()) for kind in KINDS
    }
    piece = {name: requests["scoring"][name] for name in ("piece", "trace", "banks")}
    bad_curve = {"piece": "The ferry leaves.", "trace": {"curve_after": ["high"]}}
    return {
        "/v1/evaluations": _Operation(
            replies.evaluate_any,
            JudgeRequest | SelectionRequest | ScoringRequest,
            JudgeResult | SelectionResult | ScoringResult,
            Rejection,
            {**requests, "rejected": bad_curve},
        ),
        "/evaluate": _Operation(
            replies.evaluate_piece,
            replies.Piece,
            PieceReply,
            Detail,
            {"passes": piece, "evaluation error": bad_curve, "malformed": {"piece": 1}},
        ),
        "/evaluate/batch": _Operation(
            replies.evaluate_batch,
            replies.Batch,
            BatchReply,
            Detail,
            {"one of two": [{"id": "a", **piece}, {"id": "b", **bad_curve}], "malformed": [piece]},
        ),
    }


def document(outline: JsonObject) -> JsonObject:
    """Complete the document that FastAPI made."""
    operations = _operations()
    shapes = [Detail, *(s for op in operations.values() for s in (op.body, op.reply, op.refusal))]
    schemas, definitions = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(shape)) for shape in shapes],
        ref_template="#/components/schemas/{model}",
    )
    outline.setdefault("components", {})["schemas"] = definitions["$defs"]

    def content(description: str, shape: Any, examples: Mapping[str, object] = {}) -> JsonObject:
        media = {
            "schema": schemas[shape, "validation"],
            "examples": {name: {"value": value} for name, value in examples.items()},
        }
        return {"description": description, "content": {"application/json": media}}

    for path, operation in operations.items():
        answered: dict[int, JsonObject] = {200: {}, 422: {}}
        for name, example in operation.examples.items():
            reply = operation.route(orjson.dumps(example), {})
            answered[reply.status][name] = orjson.loads(reply.body)
        post = outline["paths"][path]["post"]
        post["requestBody"] = content("At most 16 MiB.", operation.body, operation.examples)
        post["requestBody"]["required"] = True
        post["responses"] = {
            "200": content("Evaluated, whatever the verdict.", operation.reply, answered[200]),
            "401": content("The server has a token, and it was not sent.", Detail),
            "408": content("The body took too long to arrive.", Detail),
            "413": content("The body is over 16 MiB.", operation.refusal),
            "422": content(
                "What was found, and what was wanted.", operation.refusal, answered[422]
            ),
            "500": content("Two processes in turn died on the request.", Detail),
            "503": content("Too many large requests are waiting. Try again.", Detail),
        }
    return outline
