from typing import Literal

from pydantic import Field

from deemster.engine.core.wording import plural
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import (
    PASSED,
    Citation,
    Outcome,
    all_of,
    failed,
    missing,
    partial_list,
)
from deemster.engine.judge.scope import Scope, ScopedChecker
from deemster.engine.judge.snapshot import Changes, Count

_DEFAULT_MAX_FILES = 20
_LINE_FIGURES: tuple[Literal["additions", "deletions"], ...] = ("additions", "deletions")


class PrSize(ScopedChecker):
    """The change is small. With no limit given, `max_files` is 20."""

    max_files: Count | None = Field(None, description="The most files that may change.")
    max_lines: Count | None = Field(None, description="The most lines, added plus deleted.")

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        # The snapshot's totals are of the whole change, so a narrowed policy cannot use them.
        totals: Changes = facts.changes if scope is None or scope.slots is None else {}
        outcomes = []
        if self.max_files is not None:
            outcomes.append(_files(self.max_files, totals, facts, scope))
        if self.max_lines is not None:
            outcomes.append(_lines(self.max_lines, totals, facts, scope))
        return all_of(outcomes) if outcomes else _files(_DEFAULT_MAX_FILES, totals, facts, scope)


def _files(limit: int, totals: Changes, facts: Facts, scope: Scope | None) -> Outcome:
    stated = totals.get("total_files")
    listed = 0 if scope is None else len(scope.indexes())
    if stated is not None and stated > limit:
        return _too_many("file", stated, limit, "changes.total_files")
    if listed > limit:
        return _too_many("file", listed, limit, "changes.files")
    if stated is not None:
        return PASSED
    if scope is None:
        return missing("changes.total_files")
    return partial_list(facts) if facts.partial else PASSED


def _lines(limit: int, totals: Changes, facts: Facts, scope: Scope | None) -> Outcome:
    lines, fact_path, doubts = 0, "changes", []
    for figure in _LINE_FIGURES:
        stated = totals.get(figure)
        if stated is not None:
            lines += stated
        elif scope is None:
            doubts.append(missing(f"changes.{figure}"))
        else:
            tally = scope.tally(figure)
            lines, fact_path = lines + tally.known, "changes.files"
            if tally.lacking:
                doubts.append(missing(f"changes.files[{tally.lacking[0]}].{figure}"))
            elif facts.partial:
                doubts.append(partial_list(facts))
    if lines > limit:
        return _too_many("line", lines, limit, fact_path)
    return doubts[0] if doubts else PASSED


def _too_many(unit: str, count: int, limit: int, fact_path: str) -> Outcome:
    return failed(
        Citation(
            fact_path,
            expected=f"<= {limit}",
            actual=str(count),
            message=f"{plural(count, unit)} changed; the limit is {limit}.",
            remedy=f"Move {plural(count - limit, unit)} or more to another pull request.",
        )
    )
