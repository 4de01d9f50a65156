"""What a snapshot says of a change's size and files, and what it leaves unknown."""

from typing import Literal, NamedTuple

import re2

from deemster.advisor.conventions import is_test
from deemster.advisor.file_kinds import is_documentation, is_generated, is_lock_file, is_vendored
from deemster.engine.core.paths import normalise_path
from deemster.engine.judge.facts.lenient import read_as
from deemster.engine.judge.facts.paths import Status, status_named
from deemster.engine.judge.facts.snapshot import AddedLine, ChangedFile, FactSnapshot

Figure = Literal["additions", "deletions", "files"]
Origin = Literal["written", "lock", "generated", "vendored"]

_LINE_FIGURES: tuple[Literal["additions", "deletions"], ...] = ("additions", "deletions")
_HEADER_LINES = 5
# An empty line, a comment, a one-line docstring, an import, or a package's version or exports.
_NO_LOGIC = re2.compile(
    r'^\s*($|#($| )|//|/\*|\*($| |/)|"""[^"]*"""$|(from \S+ )?import |__(version|all)__ =)'
)


class Line(NamedTuple):
    number: int | None
    text: str


class File(NamedTuple):
    position: int
    """In the snapshot's `changes.files`."""
    path: str
    previous_path: str | None
    status: Status
    additions: int | None
    deletions: int | None
    added: list[Line]
    removed: list[Line]
    """These two have the lines that the snapshot lists, which may be none."""
    is_test: bool
    origin: Origin

    @property
    def changed_lines(self) -> int:
        return (self.additions or 0) + (self.deletions or 0)

    @property
    def is_only_moved(self) -> bool:
        return self.status == "renamed" and self.additions == self.deletions == 0

    @property
    def counts_toward_size(self) -> bool:
        return self.origin == "written" and not self.is_only_moved

    @property
    def is_product(self) -> bool:
        """Code or configuration that somebody wrote, other than tests and documentation."""
        return self.origin == "written" and not (self.is_test or is_documentation(self.path))

    @property
    def may_change_logic(self) -> bool:
        if self.is_only_moved:
            return False
        lines = (*self.added, *self.removed)
        is_known = bool(lines) and len(lines) >= self.changed_lines and self.has_all_removed
        return not (is_known and all(_NO_LOGIC.search(line.text) for line in lines))

    @property
    def has_all_added(self) -> bool:
        return self.status == "removed" or _is_whole(self.added, self.additions)

    @property
    def has_all_removed(self) -> bool:
        return self.status == "added" or _is_whole(self.removed, self.deletions)


class Change(NamedTuple):
    exact: dict[Figure, int]
    """Of the files that count toward size."""
    at_least: dict[Figure, int]
    """Sums over a file list that is partial, or in which some file lacks the figure."""
    files: list[File] | None
    """The most changed first."""
    partial: bool


def read_change(snapshot: FactSnapshot) -> Change:
    """As in the Judge, an absent count is taken from the files where that is possible."""
    data = snapshot["data"]
    changes = data.get("changes") or {}
    listed = changes.get("files")
    files = [_read_file(position, file) for position, file in enumerate(listed or ())]
    files.sort(key=lambda file: (-file.changed_lines, file.path))
    total_files = changes.get("total_files")
    ingested = (data.get("ingestion_status") or {}).get("complete")
    partial = ingested is False or (total_files or 0) > len(files)

    change = Change({}, {}, None if listed is None else files, partial)
    _count(change, "files", total_files)
    for figure in _LINE_FIGURES:
        _count(change, figure, changes.get(figure))
    return change


def _count(change: Change, figure: Figure, stated: int | None) -> None:
    counted: list[int | None] = []
    left_out: list[int | None] = []
    for file in change.files or ():
        amount = 1 if figure == "files" else getattr(file, figure)
        (counted if file.counts_toward_size else left_out).append(amount)
    known = sum(filter(None, counted))
    is_whole = change.files is not None and not change.partial and None not in counted
    if stated is not None and not (is_whole and None in left_out):
        change.exact[figure] = max(known, stated - sum(filter(None, left_out)))
    elif is_whole:
        change.exact[figure] = known
    elif known:
        change.at_least[figure] = known


def _read_file(position: int, file: ChangedFile) -> File:
    path, previous_path = normalise_path(file["path"]), file.get("previous_path")
    added = _lines(file.get("added_lines"))
    return File(
        position,
        path,
        normalise_path(previous_path) if previous_path else None,
        status_named(file.get("status")) or "modified",
        file.get("additions"),
        file.get("deletions"),
        added,
        _lines(read_as(list[AddedLine], file.get("removed_lines"))),
        is_test=bool(file.get("is_test_file")) or is_test(path),
        origin=_origin(path, added),
    )


def _lines(listed: list[AddedLine] | None) -> list[Line]:
    return [Line(line.get("line"), line.get("text") or "") for line in listed or ()]


def _is_whole(lines: list[Line], count: int | None) -> bool:
    return bool(lines) if count is None else len(lines) >= count


def _origin(path: str, added: list[Line]) -> Origin:
    if is_vendored(path):
        return "vendored"
    if is_lock_file(path):
        return "lock"
    if is_generated(path) or any(map(_says_generated, added[:_HEADER_LINES])):
        return "generated"
    return "written"


def _says_generated(line: Line) -> bool:
    if not line.number or line.number > _HEADER_LINES:
        return False
    text = line.text.casefold()
    return "@generated" in text or ("generated" in text and "do not edit" in text)
