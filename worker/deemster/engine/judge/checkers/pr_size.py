from collections.abc import Iterator
from functools import cached_property

from pydantic import Field

from deemster.engine.core.wording import plural, quote
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.records import FileRecord
from deemster.engine.judge.facts.snapshot import Count
from deemster.engine.judge.facts.totals import Total, lines_of, total_files, total_lines
from deemster.engine.judge.facts.unknowns import (
    absent,
    incomplete_file_list,
    unknown_old_path,
    unknown_status,
    unseen_submodule,
)
from deemster.engine.judge.facts.view import FILE_LIST, Facts
from deemster.engine.judge.rules.outcome import (
    PASSED,
    Outcome,
    all_of,
    failed,
    failed_by_each,
    missing,
    pass_citation,
    passed_unless,
    unknown,
)
from deemster.engine.judge.rules.scope import NOT_REMOVED, Scope, ScopedChecker

_DEFAULT_MAX_FILES = 20

_Bounds = tuple[int, int, Citation | None]
"""The least and the most, and the unknown fact that parts them."""


class PrSize(ScopedChecker):
    """The pull request must be small. If you set no limit, `max_files` is 20."""

    max_files: Count | None = Field(None, description="The maximum number of changed files.")
    max_lines: Count | None = Field(
        None, description="The maximum number of added and deleted lines together."
    )
    max_file_bytes: Count | None = Field(None, description="The maximum size of any changed file.")
    max_growth_bytes: Count | None = Field(
        None,
        description="How much the changed files may grow in all. Files that shrink offset this.",
    )

    @cached_property
    def _file_limit(self) -> int | None:
        limits = {self.max_files, self.max_lines, self.max_file_bytes, self.max_growth_bytes}
        return _DEFAULT_MAX_FILES if limits == {None} else self.max_files

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        outcomes = []
        if self._file_limit is not None:
            outcomes.append(_within(self._file_limit, "file", self._files(facts, scope)))
        if self.max_lines is not None:
            outcomes.append(_within(self.max_lines, "line", self._lines(facts, scope)))
        if self.max_file_bytes is not None:
            outcomes.append(_each_within(self.max_file_bytes, facts, scope))
        if self.max_growth_bytes is not None:
            outcomes.append(_growth_within(self.max_growth_bytes, facts, scope))
        return all_of(outcomes)

    def reads(self) -> Iterator[str]:
        yield from FILE_LIST
        if self.max_lines is not None:
            yield from ("changes.files.additions", "changes.files.deletions")
        if self.max_file_bytes is not None or self.max_growth_bytes is not None:
            yield "changes.files.size_bytes"
        if self.max_growth_bytes is not None:
            yield "changes.files.previous_size_bytes"

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        scope = self.scope(facts)
        if self._file_limit is not None:
            yield _small(self._file_limit, "file", self._files(facts, scope))
        if self.max_lines is not None:
            yield _small(self.max_lines, "line", self._lines(facts, scope))
        if self.max_file_bytes is not None:
            message = f"No file has over {plural(self.max_file_bytes, 'byte')}."
            yield pass_citation("changes.files", "none", message, "Add a larger file.")
        if self.max_growth_bytes is not None:
            growth = _growth(self.max_growth_bytes, facts, scope)
            message = _grows(growth, self.max_growth_bytes)
            yield pass_citation(growth.fact_path, growth.amount, message, "Add more bytes.")

    def _files(self, facts: Facts, scope: Scope | None) -> Total:
        """The snapshot's totals are of the whole change, so a narrowed policy cannot use them."""
        if scope is None or scope.slots is None:
            return total_files(facts)
        return Total(len(scope.indexes()), "changes.files", incomplete_file_list(facts))

    def _lines(self, facts: Facts, scope: Scope | None) -> Total:
        if scope is None or scope.slots is None:
            added, deleted = total_lines(facts, "additions"), total_lines(facts, "deletions")
        else:
            indexes = scope.indexes()
            added = lines_of(facts, scope.files, indexes, "additions")
            deleted = lines_of(facts, scope.files, indexes, "deletions")
        return Total(
            added.amount + deleted.amount,
            "changes" if added.fact_path == deleted.fact_path == "changes" else "changes.files",
            added.unknown_fact or deleted.unknown_fact,
        )


def _growth(limit: int, facts: Facts, scope: Scope | None) -> Total:
    """With an unknown fact this is no bound at all, since an unknown file may shrink."""
    if scope is None:
        return Total(0, "", absent("changes.files"))
    bounds = facts.once(_whole_growth) if scope.slots is None else _growth_bounds(scope)
    if isinstance(bounds, Citation):
        return Total(0, "", bounds)
    least, most, undecided = bounds
    unknown_fact = incomplete_file_list(facts) or (undecided if least <= limit < most else None)
    return Total(least if least > limit else most, "changes.files", unknown_fact)


def _whole_growth(facts: Facts) -> _Bounds | Citation:
    return _growth_bounds(Scope(facts.files, None)) if facts.files else absent("changes.files")


def _growth_bounds(scope: Scope) -> _Bounds | Citation:
    files, least, most, undecided = scope.files, 0, 0, None
    statuses = files.statuses
    for index in scope.indexes():
        file, status = files.entries[index], statuses[index]
        after = 0 if status == "removed" else file.size_bytes
        before = 0 if status == "added" else file.previous_size_bytes
        if after is None or before is None:
            figure = "size_bytes" if after is None else "previous_size_bytes"
            return absent(f"changes.files[{index}].{figure}")
        low = high = after - before
        if status is None:  # it may be removed, or added
            low, high, undecided = -before, after, undecided or unknown_status(files, index)
        elif index in scope.assumed:  # it may not count
            why = unseen_submodule if index in (scope.slots or ()) else unknown_old_path
            low, high, undecided = min(low, 0), max(high, 0), undecided or why(files, index)
        least, most = least + low, most + high
    return least, most, undecided


def _within(limit: int, unit: str, size: Total) -> Outcome:
    if size.amount <= limit:
        return passed_unless(size.unknown_fact)
    remedy = f"Move {plural(size.amount - limit, unit)} or more to another pull request."
    message = _changed(size, unit, limit)
    return failed(Citation(size.fact_path, f"<= {limit}", str(size.amount), message, remedy))


def _growth_within(limit: int, facts: Facts, scope: Scope | None) -> Outcome:
    growth = _growth(limit, facts, scope)
    if growth.unknown_fact:
        return unknown(growth.unknown_fact)
    if growth.amount <= limit:
        return PASSED
    remedy = f"Make the files smaller by {plural(growth.amount - limit, 'byte')} or more."
    message = _grows(growth, limit)
    return failed(Citation(growth.fact_path, f"<= {limit}", str(growth.amount), message, remedy))


def _each_within(limit: int, facts: Facts, scope: Scope | None) -> Outcome:
    if scope is None:
        return missing("changes.files")
    return scope.check_by_status(NOT_REMOVED, lambda kept: _sizes_within(limit, facts, kept))


def _sizes_within(limit: int, facts: Facts, scope: Scope) -> Outcome:
    entries = scope.files.entries
    sizes = {index: entries[index].size_bytes for index in scope.indexes()}
    if large := [index for index, size in sizes.items() if (size or 0) > limit]:
        return failed_by_each((_too_large(n, entries[n], limit) for n in large), len(large))
    lacking = (absent(f"changes.files[{n}].size_bytes") for n, s in sizes.items() if s is None)
    return passed_unless(next(lacking, None) or incomplete_file_list(facts))


def _too_large(index: int, file: FileRecord, limit: int) -> Citation:
    size, path = file.size_bytes or 0, quote(file.path)
    return Citation(
        f"changes.files[{index}].size_bytes",
        expected=f"<= {limit}",
        actual=str(size),
        message=f"{path} has {plural(size, 'byte')}; the limit is {limit}.",
        remedy=f"Make {path} smaller by {plural(size - limit, 'byte')}, or store it elsewhere.",
        path=file.path,
    )


def _small(limit: int, unit: str, size: Total) -> Citation:
    remedy = f"Change {plural(limit + 1 - size.amount, f'more {unit}')}."
    return pass_citation(size.fact_path, size.amount, _changed(size, unit, limit), remedy)


def _changed(size: Total, unit: str, limit: int) -> str:
    return f"{plural(size.amount, unit)} changed; the limit is {limit}."


def _grows(growth: Total, limit: int) -> str:
    return f"The files grow by {plural(growth.amount, 'byte')}; the limit is {limit}."
