"""A checker under its conditions, in three-valued logic.

The invariant: a verdict other than UNKNOWN is also the verdict for any fuller snapshot, except
that one with a `doubt` may become SKIPPED. So no rule gains from a fact that was left out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Citation, Outcome, all_of, failed, skipped, unknown

if TYPE_CHECKING:
    from deemster.engine.judge.checker import Checker

_MENTIONED = 3


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    checker: "Checker"

    def check(self, facts: Facts, in_condition: bool = False) -> Outcome:
        """Inside a condition, the verdict is never SKIPPED and has no `doubt`."""
        outcome = self._under_conditions(facts, in_condition)
        if not in_condition:
            return outcome
        if outcome.verdict == "SKIPPED":
            return failed(Citation("", "", "", outcome.reason, ""))
        return without_doubt(outcome) if outcome.verdict == "PASS" else outcome._replace(doubt=None)

    def _under_conditions(self, facts: Facts, in_condition: bool) -> Outcome:
        conditions = []
        if self.checker.when:
            when = self.checker.when.check(facts, in_condition=True)
            if when.verdict == "FAIL":
                return skipped(f'The "when" condition does not hold. {_told(when.citations)}')
            conditions.append(when)
        if self.checker.unless:
            unless = self.checker.unless.check(facts, in_condition=True)
            if unless.verdict == "PASS":
                return skipped(f'The "unless" condition holds. {_told(unless.grounds())}')
            conditions.append(unless)
        own = self.checker.check_nested(facts, in_condition)
        open_conditions = [outcome for outcome in conditions if outcome.verdict == "UNKNOWN"]
        if not open_conditions or own.verdict == "SKIPPED":
            return own
        if own.verdict == "PASS":
            return own._replace(doubt=open_conditions[0].citations[0])
        if own.verdict == "UNKNOWN":
            return all_of([*open_conditions, own])
        undecided = all_of(open_conditions)
        return undecided if in_condition else with_other_ways(undecided, [own])


def without_doubt(outcome: Outcome) -> Outcome:
    """For a reader to whom it matters whether the rule applies."""
    return outcome if outcome.doubt is None else unknown(outcome.doubt)


def with_other_ways(undecided: Outcome, failures: Sequence[Outcome]) -> Outcome:
    """An UNKNOWN cites only what is unknown, so a failure worth mending goes into its remedy."""
    ways = [failure.citations[0] for failure in failures[:_MENTIONED]]
    first, *rest = undecided.citations
    remedy = " ".join([first.remedy, *(f"Or mend this: {w.message} {w.remedy}" for w in ways)])
    return undecided._replace(citations=[first._replace(remedy=remedy), *rest])


def _told(citations: Iterable[Citation]) -> str:
    return " ".join(citation.message for citation in islice(citations, _MENTIONED))
