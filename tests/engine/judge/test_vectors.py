import json

import pytest

from deemster.engine.judge.checkers import CHECKERS
from deemster.messages.answer import answer
from tests.support.commands import VECTORS, json_lines
from tests.support.judging import verdicts

CASES = [
    case
    for name in ("judge", "judge_contract", "gates", "gates_contract")
    for case in json_lines((VECTORS / f"{name}.jsonl").read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    expect = case["expect"]
    result = answer(json.dumps(case["request"]).encode())
    if "rejected" in expect:
        assert result.get("code") == expect["rejected"]
        return
    assert result.get("result") == expect["result"], result
    assert verdicts(result) == expect.get("verdicts", verdicts(result))
    for field, values in expect.get("violations", {}).items():
        assert [violation.get(field) for violation in result["violated_policies"]] == values


@pytest.mark.parametrize("checker", CHECKERS)
def test_every_checker_has_a_case_for_each_verdict(checker):
    covered = {
        verdict
        for case in CASES
        if len(case["expect"].get("verdicts", ())) == 1
        and case["request"]["applied_policies"][0].get("policy_type") == checker
        for verdict in case["expect"]["verdicts"]
    }
    assert covered >= {"PASS", "FAIL", "UNKNOWN"}
