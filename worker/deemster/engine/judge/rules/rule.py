"""A checker under its conditions, in three-valued logic.

The invariant: a verdict other than UNKNOWN is also the verdict for any fuller snapshot, except
that one with an `unknown_fact` may become SKIPPED. So no rule gains from a fact that is left out.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Protocol

from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.outcome import Outcome, all_of, failed, skipped, unknown

UNITS_PER_CITATION = 80

_UNITS_PER_RULE = 200
_MENTIONED = 3


class Conditional(Protocol):
    """What a rule needs of its checker."""

    @property
    def when(self) -> "Rule | None": ...

    @property
    def unless(self) -> "Rule | None": ...

    @property
    def url(self) -> str | None: ...

    @property
    def has_own_words(self) -> bool: ...

    def in_own_words(self, citation: Citation) -> Citation: ...

    def check_nested(self, facts: Facts, in_condition: bool) -> Outcome: ...

    def check_uncited(self, facts: Facts) -> Outcome: ...


class Rule:
    __slots__ = ("_has_own_words", "_unless", "_url", "_when", "checker", "name")

    def __init__(self, name: str, checker: Conditional) -> None:
        self.name, self.checker = name, checker
        # Copied, since an attribute of a pydantic model is slow to read.
        self._when, self._unless = checker.when, checker.unless
        self._url, self._has_own_words = checker.url, checker.has_own_words

    def check(self, facts: Facts, in_condition: bool = False, uncited: bool = False) -> Outcome:
        """Inside a condition, the verdict is never SKIPPED and has no `unknown_fact`.

        `uncited` is for a condition of which nobody asks why it fails.
        """
        outcome = self._under_conditions(facts, in_condition, uncited)
        facts.budget.spend(_UNITS_PER_RULE + UNITS_PER_CITATION * len(outcome.citations))
        # An UNKNOWN keeps our words: they name the missing fact, and nothing was shown to be wrong.
        if outcome.verdict == "FAIL" and self._has_own_words:
            outcome = reworded(outcome, self.checker.in_own_words)
        if url := self._url:
            outcome = reworded(outcome, lambda citation: citation._replace(url=url))
        if not in_condition:
            return outcome
        if outcome.verdict == "SKIPPED":
            return failed(Citation("", "", "", outcome.reason, ""))
        if outcome.unknown_fact is None:
            return outcome
        if outcome.verdict == "PASS":
            return unknown(outcome.unknown_fact)
        return outcome._replace(unknown_fact=None)

    def _under_conditions(self, facts: Facts, in_condition: bool, uncited: bool) -> Outcome:
        checker, open_conditions = self.checker, []
        if self._when:
            when = self._when.check(facts, in_condition=True)
            if when.verdict == "FAIL":
                return skipped(f'The "when" condition does not hold. {_told(when.citations)}')
            if when.verdict == "UNKNOWN":
                open_conditions.append(when)
        if self._unless:
            unless = self._unless.check(facts, in_condition=True, uncited=True)
            if unless.verdict == "PASS":
                return skipped(f'The "unless" condition holds. {_told(unless.explain_pass())}')
            if unless.verdict == "UNKNOWN":
                open_conditions.append(unless)
        own = checker.check_uncited(facts) if uncited else checker.check_nested(facts, in_condition)
        if not open_conditions or own.verdict == "SKIPPED":
            return own
        if own.verdict == "PASS":
            return own._replace(unknown_fact=open_conditions[0].citations[0])
        if own.verdict == "UNKNOWN":
            return all_of([*open_conditions, own])
        undecided = all_of(open_conditions)
        return undecided if in_condition else with_other_ways(undecided, [own])


def reworded(outcome: Outcome, reword: Callable[[Citation], Citation]) -> Outcome:
    return outcome._replace(citations=list(map(reword, outcome.citations)))


def unknown_if_skippable(outcome: Outcome) -> Outcome:
    """A PASS or FAIL that a fuller snapshot could turn into SKIPPED becomes UNKNOWN."""
    return outcome if outcome.unknown_fact is None else unknown(outcome.unknown_fact)


def with_other_ways(undecided: Outcome, failures: Sequence[Outcome]) -> Outcome:
    """An UNKNOWN cites only what is unknown, so a failure worth mending goes into its remedy."""
    ways = [failure.citations[0] for failure in failures[:_MENTIONED]]
    first, *rest = undecided.citations
    remedy = " ".join([first.remedy, *(f"Or mend this: {w.message} {w.remedy}" for w in ways)])
    return undecided._replace(citations=[first._replace(remedy=remedy), *rest])


def _told(citations: Iterable[Citation]) -> str:
    return " ".join(citation.message for citation in islice(citations, _MENTIONED))
