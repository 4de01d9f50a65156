"""Counts of covered lines from a coverage report, or the unknown fact that prevents a count."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from deemster.engine.core.paths import extension, extensions
from deemster.engine.core.wording import plural, quote
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList, PathList
from deemster.engine.judge.facts.records import CoverageRecord
from deemster.engine.judge.facts.snapshot import LineCounts
from deemster.engine.judge.facts.unknowns import absent, incomplete_file_list
from deemster.engine.judge.facts.view import Facts, changed_paths

# Languages that coverage tools measure. Headers and data formats are left out.
_SOURCE_EXTENSIONS = frozenset(
    {
        *(".c", ".cc", ".cpp", ".cxx", ".m", ".mm", ".go", ".rs", ".swift", ".zig"),
        *(".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", ".cts", ".mts", ".svelte", ".vue"),
        *(".clj", ".groovy", ".java", ".kt", ".scala", ".cs", ".fs", ".vb", ".dart"),
        *(".erl", ".ex", ".hs", ".jl", ".lua", ".ml", ".php", ".pl", ".pm", ".py", ".r", ".rb"),
    }
)


class PathFilter(Protocol):
    """A policy's `include_paths` and `exclude_paths`."""

    @property
    def narrows(self) -> bool: ...

    def remaining(self, paths: PathList) -> set[int]: ...


class Lines(Struct):
    covered: int
    coverable: int
    fact_path: str

    def __str__(self) -> str:
        counts = f"{self.covered} of {plural(self.coverable, 'line')}"
        if not self.coverable:
            return counts
        # Rounded down, so that a near miss never reads as the target.
        whole, hundredths = divmod(10_000 * self.covered // self.coverable, 100)
        return f"{counts} ({whole}.{hundredths:02}%)"


def head_lines(within: PathFilter, facts: Facts) -> Lines | Citation:
    report = facts.data.get("coverage")
    if report is None:
        return absent("coverage")
    if not within.narrows:
        return _some(_totals(report, "coverage"))
    seen = within.remaining(facts.once(_head_paths))
    return _some(_sum(_head_files(facts), "coverage.files", seen))


def base_lines(within: PathFilter, facts: Facts) -> Lines | Citation:
    """Given that `head_lines` are known."""
    base = (facts.data.get("coverage") or {}).get("base")
    if base is None:
        return absent("coverage.base")
    if within.narrows:
        seen = within.remaining(facts.once(_base_paths))
        by_file = _sum(_base_files(facts), "coverage.base.files", seen)
        if isinstance(by_file, Lines) or not _base_is_within(within, facts):
            return _some(by_file)
    return _some(_totals(base, "coverage.base"))


def patch_lines(within: PathFilter, facts: Facts) -> Lines | Citation:
    files = _head_files(facts)
    if files is None:
        return absent("coverage.files")
    paths = facts.once(_head_paths)
    seen, complete = within.remaining(paths), incomplete_file_list(facts) is None
    covered = coverable = 0
    for position, file in enumerate(files):
        if file.path is not None and position not in seen:
            continue
        total = file.patch_coverable
        if total == 0:
            continue
        may_be_unchanged = total is None and complete and file.path is not None
        if may_be_unchanged and paths.paths[position] not in facts.once(changed_paths):
            continue
        if lacking := _lacking(file, within.narrows):
            return _unmeasured(absent(f"coverage.files[{position}].{lacking}"), file.path)
        if (file.patch_covered or 0) > (total or 0):
            return _impossible(f"coverage.files[{position}].patch_covered")
        covered, coverable = covered + (file.patch_covered or 0), coverable + (total or 0)
    return Lines(covered, coverable, "coverage.files")


def unreported_files(facts: Facts, files: FileList, indexes: Sequence[int]) -> list[Citation]:
    """Source files that gained lines and that the report lacks. Usually no test imports them."""
    reported = set(facts.once(_head_paths).paths)
    files.spend(len(indexes), 25)
    unreported = [
        index
        for index in indexes
        if files.paths[index] not in reported
        and extension(files.paths[index]).casefold() in facts.once(_measured_extensions)
        and _may_gain_source_lines(files, index)
    ]
    files.spend(len(unreported), 200)
    return [
        _unreported(*files.cite(index), is_new=files.statuses[index] == "added")
        for index in unreported
    ]


def _measured_extensions(facts: Facts) -> set[str]:
    found = set(map(str.casefold, extensions(facts.once(_head_paths).paths)))
    if any(file.coverable or file.patch_coverable for file in _head_files(facts) or ()):
        return found
    return found | _SOURCE_EXTENSIONS


def _may_gain_source_lines(files: FileList, index: int) -> bool:
    file = files.entries[index]
    if file.is_test_file or file.is_submodule is True or files.statuses[index] == "removed":
        return False
    return file.additions != 0


def _lacking(
    file: CoverageRecord, needs_path: bool
) -> Literal["path", "patch_coverable", "patch_covered"] | None:
    if needs_path and file.path is None:
        return "path"
    if file.patch_coverable is None:
        return "patch_coverable"
    return "patch_covered" if file.patch_covered is None else None


def _totals(report: LineCounts, fact_path: str) -> Lines | Citation:
    return _counts(report.get("covered"), report.get("coverable"), fact_path)


def _counts(covered: int | None, coverable: int | None, fact_path: str) -> Lines | Citation:
    if covered is None or coverable is None:
        return absent(f"{fact_path}.{'covered' if covered is None else 'coverable'}")
    if covered > coverable:
        return _impossible(f"{fact_path}.covered")
    return Lines(covered, coverable, fact_path)


def _sum(files: list[CoverageRecord] | None, fact_path: str, seen: set[int]) -> Lines | Citation:
    if files is None:
        return absent(fact_path)
    covered = coverable = 0
    for position, file in enumerate(files):
        if file.path is None:
            return absent(f"{fact_path}[{position}].path")
        if position in seen:
            if file.covered is None or file.coverable is None or file.covered > file.coverable:
                return _counts(file.covered, file.coverable, f"{fact_path}[{position}]")
            covered += file.covered
            coverable += file.coverable
    return Lines(covered, coverable, fact_path)


def _base_is_within(within: PathFilter, facts: Facts) -> bool:
    """Whether the base's totals count only files within the paths.

    They do if every measured file outside the paths is new, and none there was removed or renamed.
    """
    files, report = facts.files, facts.once(_head_paths)
    if files is None or facts.partial or files.renames_without_old_path:
        return False
    files.spend(len(files.paths), 20)
    statuses = dict(zip(files.paths, files.statuses, strict=True))
    measured = extensions(report.paths)
    was_there = [statuses.get(path) != "added" for path in _outside(within, report)]
    went_away = [
        statuses[path] in ("removed", "renamed", None) and extension(path) in measured
        for path in _outside(within, files)
    ]
    return not any(was_there + went_away)


def _outside(within: PathFilter, paths: PathList) -> Iterable[str]:
    seen = within.remaining(paths)
    return (path for position, path in enumerate(paths.paths) if position not in seen)


def _some(lines: Lines | Citation) -> Lines | Citation:
    if isinstance(lines, Citation) or lines.coverable:
        return lines
    return Citation(
        lines.fact_path,
        expected="a coverable line",
        actual=str(lines),
        message="The coverage report has no coverable line, so it gives no percentage.",
        remedy="Send a coverage report that measures the code.",
        code="facts_incomplete",
    )


def _unmeasured(unknown_fact: Citation, path: str | None) -> Citation:
    if path is None:
        return unknown_fact
    message = f"The coverage of the changed lines of {quote(path)} is not known."
    return unknown_fact._replace(message=message, path=path)


def _impossible(fact_path: str) -> Citation:
    return Citation(
        fact_path,
        expected="at most the coverable lines",
        actual="more",
        message="More lines are said to be covered than are coverable.",
        remedy="Send counts that agree with each other.",
        code="facts_incomplete",
    )


def _unreported(fact_path: str, path: str, *, is_new: bool) -> Citation:
    return Citation(
        fact_path,
        expected="a file of the coverage report",
        actual=path,
        message=f"The {'new' if is_new else 'changed'} file {quote(path)} "
        "is not in the coverage report.",
        remedy=f"Add a test that runs {quote(path)}, or leave it out with exclude_paths.",
        code="facts_incomplete",
        path=path,
    )


def _head_files(facts: Facts) -> list[CoverageRecord] | None:
    report = facts.records.coverage
    return report.files if report else None


def _base_files(facts: Facts) -> list[CoverageRecord] | None:
    report = facts.records.coverage
    return report.base.files if report and report.base else None


def _head_paths(facts: Facts) -> PathList:
    return _paths(_head_files(facts), facts)


def _base_paths(facts: Facts) -> PathList:
    return _paths(_base_files(facts), facts)


def _paths(files: list[CoverageRecord] | None, facts: Facts) -> PathList:
    return PathList([file.path or "" for file in files or ()], facts.matcher, facts.budget)
