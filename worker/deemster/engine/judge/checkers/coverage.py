from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache

from pydantic import Field

from deemster.engine.core.wording import plural
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.coverage import (
    Lines,
    base_lines,
    head_lines,
    patch_lines,
    unreported_files,
)
from deemster.engine.judge.facts.snapshot import Count
from deemster.engine.judge.facts.totals import is_changed_test, stated_test_files
from deemster.engine.judge.facts.unknowns import Truth, incomplete_file_list
from deemster.engine.judge.facts.view import FILE_LIST, Facts
from deemster.engine.judge.rules.outcome import (
    PASSED,
    Outcome,
    all_of,
    failed,
    missing,
    pass_citation,
    passed_unless,
    unknown,
)
from deemster.engine.judge.rules.parameters import Percent
from deemster.engine.judge.rules.scope import ReportChecker, Scope

_STATED_COUNT = "metadata.test_files_changed_count"


class Coverage(ReportChecker):
    """The pull request must change test files, or tests must cover enough lines, or both.

    If you set none of the four limits, `min_tests` is 1. Percentages are not rounded.
    `include_paths` and `exclude_paths` also apply to the files of the coverage report.
    """

    min_tests: Count | None = Field(
        None, description="The minimum number of changed test files. Removed ones do not count."
    )
    min_percent: Percent | None = Field(
        None, description="The minimum percentage of all lines that tests cover."
    )
    min_patch_percent: Percent | None = Field(
        None,
        description="The minimum percentage of the changed lines that tests cover. "
        "It is met if no changed line is coverable.",
    )
    max_drop: Percent | None = Field(
        None, description="How many percentage points coverage may fall below the base branch's."
    )

    @cached_property
    def _reads_report(self) -> bool:
        return (self.min_percent, self.min_patch_percent, self.max_drop) != (None, None, None)

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if not self._reads_report:
            return self._test_files(1 if self.min_tests is None else self.min_tests, facts, scope)
        outcomes = [self._test_files(self.min_tests or 0, facts, scope)]
        if self.min_percent is not None:
            outcomes.append(_at_least(self.min_percent, head_lines(self, facts), "Tests cover"))
        if self.min_patch_percent is not None:
            outcomes.append(self._patch(self.min_patch_percent, facts, scope))
        if self.max_drop is not None:
            outcomes.append(self._drop(self.max_drop, facts))
        return all_of(outcomes)

    def reads(self) -> Iterator[str]:
        if self.narrows:
            yield from FILE_LIST
        if self.min_tests or not self._reads_report:
            yield from (*FILE_LIST, _STATED_COUNT, "changes.files.is_test_file")
            yield from ("changes.files.additions", "changes.files.deletions")
        if self.min_percent is not None or self.max_drop is not None:
            yield from self._report_facts("coverage")
        if self.max_drop is not None:
            yield from self._report_facts("coverage.base")
        if self.min_patch_percent is not None:
            yield from (*FILE_LIST, "coverage.files", "changes.files.is_test_file")
            yield "changes.files.additions"

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        if self._reads_report:
            patch = self.min_patch_percent is not None
            lines = patch_lines(self, facts) if patch else head_lines(self, facts)
            message = f"{'Of the change, tests' if patch else 'Tests'} cover {lines}."
            yield pass_citation(lines.fact_path, lines, message, "Cover fewer lines.")
            return
        stated, scope = self._stated_count(facts), self.scope(facts)
        if stated is not None:
            fact_path, count = _STATED_COUNT, stated
        else:
            fact_path, count = ("changes.files", _tests(scope).count(True)) if scope else ("", 0)
        message = f"{plural(count, 'test file')} changed."
        yield pass_citation(fact_path, count, message, "Change fewer test files.")

    def _report_facts(self, report: str) -> list[str]:
        names = ["covered", "coverable"]
        names += ["files.path", "files.covered", "files.coverable"] if self.narrows else []
        return [f"{report}.{name}" for name in names]

    def _stated_count(self, facts: Facts, enough: int | None = None) -> int | None:
        """The stated count is of the whole change, so a narrowed policy cannot use it."""
        return None if self.narrows else stated_test_files(facts, enough)

    def _test_files(self, least: int, facts: Facts, scope: Scope | None) -> Outcome:
        if not least:
            return PASSED
        stated = self._stated_count(facts, least)
        if stated is not None:
            return PASSED if stated >= least else _too_few(_STATED_COUNT, stated, least)
        if scope is None:
            return missing("changes.files" if self.narrows else _STATED_COUNT)
        tests = _tests(scope)
        count = tests.count(True)
        if count >= least:
            return PASSED
        if unknown_fact := incomplete_file_list(facts):
            return unknown(unknown_fact)
        if len(tests) >= least:
            return unknown(next(test for test in tests if isinstance(test, Citation)))
        return _too_few("changes.files", count, least)

    def _patch(self, least: float, facts: Facts, scope: Scope | None) -> Outcome:
        outcome = _at_least(least, patch_lines(self, facts), "Of the change, tests cover")
        if outcome.verdict != "PASS":  # a file that no test ran could only lower the figure
            return outcome
        unreported = unreported_files(facts, scope.files, scope.new_paths()) if scope else []
        return all_of([*map(unknown, unreported), passed_unless(incomplete_file_list(facts))])

    def _drop(self, points: float, facts: Facts) -> Outcome:
        head = head_lines(self, facts)
        if isinstance(head, Citation):
            return unknown(head)
        base = base_lines(self, facts)
        if isinstance(base, Citation):
            return unknown(base)
        allowed, scale = _exact(points)
        lacking = _lines_lacking(
            head, 100 * base.covered * scale - allowed * base.coverable, base.coverable * scale
        )
        if lacking <= 0:
            return PASSED
        limit = f"{_spelt(points)} {'point' if points == 1 else 'points'}"
        message = f"Coverage falls from {base} to {head}; the limit is {limit}."
        return _too_low(head, lacking, f"a drop of <= {_spelt(points)}", message)


def _tests(scope: Scope) -> list[Truth]:
    """One item for each file that is, or may be, a test that comes with the change."""
    files = scope.files
    candidates = [n for n in scope.indexes() if files.entries[n].is_test_file is not False]
    files.spend(len(candidates), 35)
    return [test for n in candidates if (test := is_changed_test(files, n)) is not False]


def _at_least(percent: float, lines: Lines | Citation, opening: str) -> Outcome:
    if isinstance(lines, Citation):
        return unknown(lines)
    if (lacking := _lines_lacking(lines, *_exact(percent))) <= 0:
        return PASSED
    message = f"{opening} {lines}; the minimum is {_spelt(percent)}%."
    return _too_low(lines, lacking, f">= {_spelt(percent)}%", message)


def _lines_lacking(lines: Lines, numerator: int, denominator: int) -> int:
    """To reach a percentage that is given as a fraction. `Fraction` itself is slow."""
    rounded_up = -(-numerator * lines.coverable // (100 * denominator))
    return rounded_up - lines.covered


def _too_low(lines: Lines, lacking: int, expected: str, message: str) -> Outcome:
    remedy = f"Cover {plural(lacking, 'more line')}."
    return failed(Citation(lines.fact_path, expected, str(lines), message, remedy))


def _too_few(fact_path: str, count: int, least: int) -> Outcome:
    return failed(
        Citation(
            fact_path,
            expected=f">= {least}",
            actual=str(count),
            message=f"{plural(count, 'test file')} changed; the minimum is {least}.",
            remedy=f"Change {plural(least - count, 'more test file')}.",
        )
    )


def _spelt(number: float) -> str:
    return repr(number).removesuffix(".0")


@lru_cache(maxsize=64)
def _exact(number: float) -> tuple[int, int]:
    """A JSON number stands for its shortest decimal spelling."""
    return Decimal(repr(number)).as_integer_ratio()
