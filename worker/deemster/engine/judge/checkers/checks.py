from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

from msgspec import Struct
from pydantic import Field

from deemster.engine.core.wording import quote, quoted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.snapshot import CheckRun
from deemster.engine.judge.facts.unknowns import NO_HEAD_COMMIT, absent
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.base import Checker
from deemster.engine.judge.rules.outcome import (
    Outcome,
    all_of,
    failed,
    missing,
    pass_citation,
    unknown,
)
from deemster.engine.judge.rules.parameters import Name, Some, SomeNames


class Run(Struct):
    position: int
    fact: CheckRun


Contenders = list[Run]
"""The runs that may decide one check: its latest on the head commit, and any later run that does
not say which commit it is on. Newest first."""


class Checks(Checker):
    """The required CI checks must have passed on the head commit.

    Runs with the same app, workflow and name are one check, and the run with the highest `id`
    counts. If a required check is still running or has not reported, the policy is UNKNOWN.
    """

    required: SomeNames = Field(
        description="The names of the checks. Each name must match at least one check, "
        "and every check that matches must pass."
    )
    app: str | None = Field(None, description="Count only the checks that this app reported.")
    accept: Some[Annotated[str, Field(title="conclusion")]] = Field(
        ["success"], description="The conclusions that count as a pass."
    )

    @cached_property
    def _accepted(self) -> frozenset[str]:
        return frozenset(conclusion.casefold() for conclusion in self.accept)

    def check(self, facts: Facts) -> Outcome:
        if facts.data.get("checks") is None:
            return missing("checks")
        if facts.snapshot.get("commit_sha") is None:
            return unknown(NO_HEAD_COMMIT)
        matched: dict[int, Contenders] = {}
        awaited = []
        for name in self.required:
            checks = self._matching(name, facts)
            matched |= {runs[0].position: runs for runs in checks}
            gaps = [self._gap(runs[-1]) for runs in checks]
            if None not in gaps:
                awaited.append(unknown(next(filter(None, gaps), self._not_reported(name))))
        faults = [self._fault(matched[position]) for position in sorted(matched)]
        return all_of([*filter(None, faults), *awaited])

    def reads(self) -> Iterator[str]:
        yield "checks"

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        latest = [runs[-1] for name in self.required for runs in self._matching(name, facts)]
        for position, run in sorted({run.position: run.fact for run in latest}.items()):
            fact_path, message = f"checks[{position}].conclusion", _concluded(run)
            yield pass_citation(fact_path, run.get("conclusion"), message, "Have it end otherwise.")

    def _matching(self, name: Name, facts: Facts) -> list[Contenders]:
        by_name = facts.once(_by_name)
        named = [runs for found in name.among(by_name, facts.budget) for runs in by_name[found]]
        facts.budget.spend(30 * len(named))
        return [r for r in named if self.app is None or r[0].fact.get("app") in (None, self.app)]

    def _gap(self, run: Run) -> Citation | None:
        """The absent field without which it is not known whether a run counts."""
        if run.fact.get("commit_sha") is None:
            return absent(f"checks[{run.position}].commit_sha")
        if self.app is not None and run.fact.get("app") is None:
            return absent(f"checks[{run.position}].app")
        return None

    def _fault(self, runs: Contenders) -> Outcome | None:
        faults = list(map(self._fault_of_run, runs))
        if not any(faults):
            return None
        refused = all(fault and fault.verdict == "FAIL" for fault in faults)
        gap = self._gap(runs[-1] if refused else runs[0])
        return faults[-1] if gap is None else unknown(gap)

    def _fault_of_run(self, run: Run) -> Outcome | None:
        conclusion = run.fact.get("conclusion")
        if conclusion is not None and conclusion.casefold() in self._accepted:
            return None
        expected = quoted(self.accept)
        if conclusion is None:
            return unknown(
                Citation(
                    f"checks[{run.position}]",
                    expected,
                    actual="running",
                    message=f"The check {_named(run.fact)} is still running.",
                    remedy=f"Wait for {quote(run.fact['name'])} to finish.",
                    code="facts_incomplete",
                )
            )
        remedy = f"Make {quote(run.fact['name'])} end in {expected} on the head commit."
        fact_path = f"checks[{run.position}].conclusion"
        return failed(Citation(fact_path, expected, conclusion, _concluded(run.fact), remedy))

    def _not_reported(self, name: Name) -> Citation:
        check = quote(name) + ("" if self.app is None else f" of the app {quote(self.app)}")
        return Citation(
            "checks",
            expected=f"a run of {check}",
            actual="none",
            message=f"The check {check} has not reported on the head commit.",
            remedy=f"Run {check} on the head commit, or wait for it.",
            code="facts_incomplete",
        )


def _by_name(facts: Facts) -> dict[str, list[Contenders]]:
    head = facts.snapshot.get("commit_sha")
    runs = [Run(*numbered) for numbered in enumerate(facts.data.get("checks") or ())]
    checks: dict[tuple[str | None, ...], Contenders] = {}
    for run in sorted(runs, key=lambda run: (run.fact["id"], run.position), reverse=True):
        if run.fact.get("commit_sha") in (None, head):
            identity = run.fact.get("app"), run.fact.get("workflow"), run.fact["name"]
            later = checks.setdefault(identity, [])
            if not later or later[-1].fact.get("commit_sha") is None:
                later.append(run)
    by_name: dict[str, list[Contenders]] = {}
    for contenders in checks.values():
        by_name.setdefault(contenders[0].fact["name"], []).append(contenders)
    return by_name


def _named(run: CheckRun) -> str:
    workflow = run.get("workflow")
    return quote(run["name"]) + (f" of the workflow {quote(workflow)}" if workflow else "")


def _concluded(run: CheckRun) -> str:
    return f"The check {_named(run)} ended in {quote(run.get('conclusion') or '')}."
