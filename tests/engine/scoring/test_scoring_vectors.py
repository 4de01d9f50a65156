"""The cases as data. `expect` lists only what is checked, and is model-labelled."""

import json

import jsonschema
import pytest
from pydantic import TypeAdapter

from deemster.engine.scoring.request import ScoringRequest
from deemster.engine.scoring.result import ScoringResult
from deemster.messages.answer import answer
from tests.support.commands import VECTORS

REQUEST, RESULT = (
    jsonschema.Draft202012Validator(TypeAdapter(shape).json_schema())
    for shape in (ScoringRequest, ScoringResult)
)


def cases():
    for name in ("scoring.json", "scoring_details.json"):
        common = json.loads((VECTORS / name).read_bytes())
        for case in common["cases"]:
            fields = ("piece", "trace", "thresholds", "banks")
            request = {field: (common | case)[field] for field in fields}
            yield pytest.param(request, case["expect"], id=case["name"])


@pytest.mark.parametrize(("sent", "expect"), list(cases()))
def test_case(sent, expect):
    found = answer(json.dumps(sent).encode())
    if "rejected" in expect:
        assert (found["code"], found["errors"]) == (expect["rejected"], expect["errors"])
        return
    REQUEST.validate(sent)
    RESULT.validate(found)
    assert found["pass"] or found["reasons"]
    found["penalty_codes"] = [penalty["code"] for penalty in found["penalties_applied"]]
    found["metrics"] = {name: found["metrics"][name] for name in expect.get("metrics", ())}
    assert {name: found[name] for name in expect} == expect
