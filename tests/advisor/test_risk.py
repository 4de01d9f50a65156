import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deemster.advisor.change import read_change
from deemster.advisor.risk import MODEL, estimate
from deemster.messages.answer import answer
from deemster.messages.models import is_rejection
from tests.advisor.snapshots import default_advice, snapshot
from tests.support.commands import VECTORS

counts = st.integers(0, 2**53 - 1)


def score(*files, **totals):
    return estimate(read_change(snapshot(*files, **totals))).score


def test_the_score_is_the_fitted_regression():
    fit = MODEL.regressions[0]
    log_odds = fit.intercept
    log_odds += fit.weights["additions"] * math.log(801) + fit.weights["deletions"] * math.log(3)

    advice = default_advice(snapshot("README.md", additions=800, deletions=2))

    assert advice["risk_score"] == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=0.0005)
    assert advice["source"] == "risk-model"
    assert advice["ai_rationale"] == (
        "Going by its size, the chance that this change induces a defect is 42%, against 22% for "
        "the average commit in the reference data. Raising it: 800 lines added, where 40 is "
        "typical. Lowering it: 2 lines deleted, where 9 is typical."
    )


@given(st.dictionaries(st.sampled_from(["additions", "deletions", "total_files"]), counts), counts)
def test_a_larger_change_never_scores_lower(totals, more):
    for figure, count in totals.items():
        assert 0 <= score(**totals) <= score(**totals | {figure: count + more}) <= 1


def test_absent_totals_are_taken_from_the_files():
    files = [{"path": name, "additions": 100, "deletions": 7} for name in ("a.txt", "b.txt")]
    assert default_advice(snapshot(*files)) == default_advice(
        snapshot(*files, additions=200, deletions=14)
    )


def test_with_no_size_the_score_is_the_base_rate_and_says_so():
    advice = default_advice({"id": "bare", "data": {}})

    assert advice["risk_score"] == pytest.approx(MODEL.base_rate, abs=0.001)
    assert "no full count of lines added or lines deleted" in advice["ai_rationale"]
    assert "says nothing of this change" in advice["ai_rationale"]
    assert "lists no files" in advice["ai_rationale"]


def test_absent_line_counts_are_not_read_as_zero():
    advice = default_advice(snapshot(total_files=60))

    assert advice["risk_score"] > MODEL.base_rate > score(total_files=60, additions=0, deletions=0)
    assert "Raising it: 60 files changed" in advice["ai_rationale"]
    assert "so the score is less certain" in advice["ai_rationale"]


def test_a_partial_list_can_raise_the_score():
    advice = default_advice(snapshot({"path": "a.txt", "additions": 5000}, complete=False))

    assert advice["risk_score"] == score(additions=5000)
    assert "at least 5000 lines added" in advice["ai_rationale"]
    assert "The file list is partial" in advice["ai_rationale"]


def test_a_partial_list_cannot_lower_the_score():
    tiny = {"path": "a.txt", "additions": 1, "deletions": 1}
    assert score(tiny, total_files=60) == score(total_files=60)


@pytest.mark.parametrize("vectors", ["judge.jsonl", "gates.jsonl"])
def test_every_snapshot_that_the_judge_accepts_gets_advice(vectors):
    lines = (VECTORS / vectors).read_text(encoding="utf-8").splitlines()
    requests = [json.loads(line)["request"] for line in lines]
    accepted = [r for r in requests if not is_rejection(answer(json.dumps(r).encode()))]

    assert accepted
    for request in accepted:
        assert 0 <= default_advice(request["fact_snapshot"])["risk_score"] <= 1
