"""What a vector expects, against what was answered. Nothing in `expect` goes unchecked."""

from collections.abc import Iterator
from typing import Any

import orjson

from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import listing, quote
from deemster.engine.judge.result import Violation
from deemster.messages.models import Message, is_rejection


def mismatches(expect: JsonObject, answer: Message) -> list[str]:
    if is_rejection(answer) and "rejected" not in expect:
        return [f"the request was rejected as {answer['code']}: {answer['message']}"]
    if "rejected" in expect and not is_rejection(answer):
        return [f"rejected: expected {_json(expect['rejected'])}, but the request has a result"]
    if expect.get("status") == "ok" and answer.get("status") == "error":
        return [f'status: expected "ok", found "error": {answer["message"]}']
    return list(_differences(expect, {**answer, **_summaries(answer)}, prefix=""))


def _summaries(answer: Message) -> JsonObject:
    """What a vector may expect beside the answer's own fields."""
    if is_rejection(answer):
        return {"rejected": answer["code"]}
    if answer["kind"] == "judge":
        return {
            "verdicts": [result["verdict"] for result in answer["policy_results"]],
            "violations": {
                field: [violation.get(field) for violation in answer["violated_policies"]]
                for field in Violation.__annotations__
            },
        }
    if answer["kind"] == "scoring":
        return {"penalty_codes": [penalty["code"] for penalty in answer["penalties_applied"]]}
    return {}


def _differences(expect: JsonObject, found: JsonObject, prefix: str) -> Iterator[str]:
    """An object lists only what is checked. An empty one would check nothing, so it is a value."""
    for key, expected in expect.items():
        if key not in found:
            fields = listing(sorted(found), most=len(found))
            yield f"{quote(prefix + key)} is not in the answer, which has {fields or 'none'}"
        elif expected and isinstance(expected, dict) and isinstance(found[key], dict):
            yield from _differences(expected, found[key], f"{prefix}{key}.")
        elif not _same(expected, found[key]):
            yield f"{prefix}{key}: expected {_json(expected)}, found {_json(found[key])}"


def _same(left: Any, right: Any) -> bool:
    """JSON's equality, in which 1 is 1.0 and is not true."""
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_same(left[key], right[key]) for key in left)
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
