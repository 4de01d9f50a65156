"""What a checker returns: a verdict and the facts behind it. It has no say in severity."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from deemster.engine.judge.facts import Facts

Verdict = Literal["PASS", "FAIL", "SKIPPED", "UNKNOWN"]
Code = Literal[
    "violated", "unknown_policy_type", "invalid_parameters", "fact_missing", "facts_incomplete"
]

MAX_CITATIONS = 100


class Citation(NamedTuple):
    """One fact, what was wanted of it, and what would make the policy pass."""

    fact_path: str
    expected: str
    actual: str
    message: str
    remedy: str
    code: Code = "violated"
    path: str | None = None
    line: int | None = None


class Outcome(NamedTuple):
    verdict: Verdict
    citations: Sequence[Citation] = ()
    total: int = 0
    """How many citations there would be without the cap."""
    reason: str = ""
    """Why the policy is SKIPPED."""


PASSED = Outcome("PASS")


def skipped(reason: str) -> Outcome:
    return Outcome("SKIPPED", reason=reason)


def failed(citation: Citation) -> Outcome:
    return Outcome("FAIL", (citation,), 1)


def failed_by_each(citations: Iterable[Citation], total: int) -> Outcome:
    """Only the first hundred are taken, so pass a generator."""
    return Outcome("FAIL", list(islice(citations, MAX_CITATIONS)), total)


def unknown(citation: Citation) -> Outcome:
    return Outcome("UNKNOWN", (citation,), 1)


def missing(fact_path: str) -> Outcome:
    return unknown(
        Citation(
            fact_path,
            expected="present",
            actual="absent",
            message=f"The snapshot does not have {fact_path}.",
            remedy=f"Send a snapshot that has {fact_path}.",
            code="fact_missing",
        )
    )


def partial_list(facts: Facts) -> Outcome:
    """The answer depends on files that the snapshot does not list."""
    listed, total = len(facts.changes.get("files") or ()), facts.changes.get("total_files") or 0
    extent = f"{listed} of {total} files" if total > listed else "an incomplete ingestion"
    return unknown(
        Citation(
            "changes.files",
            expected="the whole file list",
            actual=extent,
            message=f"The file list is partial ({extent}), so it cannot show what is absent.",
            remedy="Send the whole file list, or split the change until it can be listed.",
            code="facts_incomplete",
        )
    )


def all_of(outcomes: Sequence[Outcome]) -> Outcome:
    """Join the parts of one policy. A proven violation outranks an unknown."""
    if len(outcomes) == 1:
        return outcomes[0]
    for verdict in ("FAIL", "UNKNOWN"):
        if parts := [outcome for outcome in outcomes if outcome.verdict == verdict]:
            cited = [citation for part in parts for citation in part.citations]
            distinct = list(dict.fromkeys(cited))
            total = sum(part.total for part in parts) - (len(cited) - len(distinct))
            return Outcome(verdict, distinct[:MAX_CITATIONS], total)
    return PASSED
