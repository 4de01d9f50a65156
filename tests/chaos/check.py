"""What should be on the streams against what is. It shares no delivery code with the worker."""

import hashlib
import json
from collections import Counter

import rfc8785

import deemster
from tests.support.requests import unstamped

_LIBRARY = {
    "judge": lambda r: deemster.judge(r["fact_snapshot"], r["applied_policies"]),
    "selection": lambda r: deemster.select(r["compiledRequest"], r["candidates"]),
    "scoring": lambda r: deemster.scoring.evaluate(r["piece"], r["trace"]),
}


def faults(planned, results, rejected, pending):
    """How many of each kind of fault there are. `results` and `rejected` are entries' fields."""
    by_id = {entry.id: entry for entry in planned}
    found = Counter({"pending": pending})
    answers = Counter()
    for entries, is_right in ((results, _is_its_result), (rejected, _is_its_rejection)):
        for fields in entries:
            answer = json.loads(fields[b"__data__"])
            entry = by_id.get(answer["source_id"])
            found["wrong"] += entry is None or not is_right(entry, answer, fields)
            if entry:
                answers[_identity(entry)] += 1
    found["lost"] = len({_identity(entry) for entry in planned} - answers.keys())
    found["doubled"] = sum(count - 1 for count in answers.values())
    return +found


def _identity(entry):
    """Duplicates share one answer. Each piece of garbage has its own."""
    return entry.payload if entry.verdict else entry.id


def _is_its_result(entry, result, fields):
    if entry.verdict is None:
        return False
    request = json.loads(entry.payload)
    inputs = {name: value for name, value in request.items() if name != "request_id"}
    if entry.kind == "judge":
        inputs["applied_policies"] = result["applied_policies"]
    hashed = {"kind": entry.kind, "engine_version": result["engine_version"], **inputs}
    digest = hashlib.sha256(rfc8785.dumps(hashed)).hexdigest()
    return (
        entry.verdict.items() <= result.items()
        and result["evaluation_hash"] == fields[b"evaluation_hash"].decode() == digest
        and result["request_id"] == request.get("request_id")
        and unstamped(result) == _LIBRARY[entry.kind](request)
    )


def _is_its_rejection(entry, rejection, fields):
    return (
        entry.verdict is None
        and fields[b"payload"] == entry.payload
        and rejection["code"] in ("invalid_json", "invalid_request")
    )
