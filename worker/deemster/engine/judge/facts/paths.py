"""The changed files, their statuses, and their paths as patterns see them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Literal

from deemster.engine.core.budget import Budget
from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.paths import normalise_paths
from deemster.engine.judge.facts.records import FileRecord

Status = Literal["added", "modified", "removed", "renamed"]

STATUSES: dict[str | None, Status] = {
    None: "modified",
    "added": "added",
    "copied": "added",
    "modified": "modified",
    "changed": "modified",
    "unchanged": "modified",
    "removed": "removed",
    "deleted": "removed",
    "renamed": "renamed",
}

_LONGEST_STATUS = 16

# Stands for any file in a folder: only a pattern that takes every name matches it.
_ANY_FILE = "/" + "\0" * 256


def status_named(word: str | None) -> Status | None:
    """None for a word that the Judge does not know. An absent status is `modified`."""
    return STATUSES.get(word) or STATUSES.get((word or "")[:_LONGEST_STATUS].casefold())


class PathList:
    """Normalised paths, which the policies' patterns can be matched against."""

    __slots__ = ("_budget", "_matcher", "_matches", "_weight", "paths")

    def __init__(self, paths: Sequence[str], matcher: PathMatcher, budget: Budget) -> None:
        self.paths = normalise_paths(paths, budget)
        self._budget = budget
        self._weight = 0
        self._matcher = matcher
        self._matches: Mapping[str, Sequence[int]] | None = None

    def spend(self, paths: int, units_each: int) -> None:
        """Charge for a pass over some of the paths. It costs more if they may be very long."""
        self._weight = self._weight or 1 + max(map(len, self.paths), default=0) // 256
        self._budget.spend(paths * units_each * self._weight)

    def matching(self, expressions: Iterable[str]) -> set[int]:
        """The positions that match. The first call matches every policy's patterns in one pass."""
        if self._matches is None:
            self._matches = self._matcher.match(self._as_matched(), self._budget)
        positions: set[int] = set()
        for expression in expressions:
            found = self._matches[expression]
            self._budget.spend(10 + len(found))
            positions.update(found)
        return positions

    def _as_matched(self) -> Sequence[str]:
        return self.paths


class FileList(PathList):
    """The changed files, and their normalised paths.

    A *slot* is a position in `paths`. A file's new path has the slot of the file's own index, and
    the previous paths of renamed files follow after all of those.
    """

    __slots__ = (
        "_renamed",
        "entries",
        "has_unknown_status",
        "is_plain",
        "renames_without_old_path",
        "respelt",
        "statuses",
        "submodules",
    )

    def __init__(self, entries: list[FileRecord], matcher: PathMatcher, budget: Budget) -> None:
        self.entries = entries
        paths = [file.path for file in entries]
        self.statuses = statuses = [STATUSES.get(file.status) for file in entries]
        """Of each slot's file. None stands for a word that the Judge does not know."""
        if not (are_known := all(statuses)):
            statuses[:] = [status_named(file.status) for file in entries]
        self.has_unknown_status = not (are_known or all(statuses))
        self.renames_without_old_path: list[int] = []
        """The indexes of the renamed files that have no `previous_path`."""
        self.submodules: list[int] = []
        """The slots of the submodules."""
        self._renamed: list[int] = []
        if "renamed" in statuses or [1 for f in entries if f.previous_path or f.is_submodule]:
            self._note_renames_and_submodules(paths)
        PathList.__init__(self, paths, matcher, budget)
        self.respelt = {} if self.paths == paths else dict(zip(paths, self.paths, strict=True))
        """Each path's normal form, or nothing if all were sent in it."""
        self.is_plain = not (
            self.respelt
            or self.has_unknown_status
            or self.submodules
            or self.renames_without_old_path
        )
        """Whether every path and status can be taken at its word."""

    def _note_renames_and_submodules(self, paths: list[str]) -> None:
        """This adds the slots of the previous paths."""
        entries, statuses = self.entries, self.statuses
        for index, file in enumerate(entries):
            if file.is_submodule is True:
                self.submodules.append(index)
            if file.previous_path:
                if statuses[index] != "added":  # a copy leaves its source as it was
                    self._renamed.append(index)
                    paths.append(file.previous_path)
            elif statuses[index] == "renamed":
                self.renames_without_old_path.append(index)
        for index in self._renamed:
            if entries[index].is_submodule is True:
                self.submodules.append(len(statuses))
            statuses.append(statuses[index])

    def submodules_entered_by(self, patterns: Sequence[str]) -> list[int]:
        """The slots of the submodules inside which one of the patterns names a path."""
        if not (submodules := self.submodules):
            return []
        # `fnmatchcase` compiles each pattern, and may try it at each place of a name.
        characters = sum(map(len, patterns))
        self._budget.spend(40 * characters)
        self.spend(len(submodules), 40 * len(patterns) + characters // 2)
        return [s for s in submodules if any(_enters(p, self.paths[s]) for p in patterns)]

    def _as_matched(self) -> Sequence[str]:
        """A submodule is matched as a folder."""
        if not (submodules := self.submodules):
            return self.paths
        self.spend(len(submodules), 100)
        paths = list(self.paths)
        for slot in submodules:
            paths[slot] += _ANY_FILE
        return paths

    def old_paths(self) -> list[str]:
        """For each file, its path before the change."""
        old = list(self.paths[: len(self.entries)])
        for slot, index in enumerate(self._renamed, len(old)):
            old[index] = self.paths[slot]
        return old

    def index_of(self, slot: int) -> int:
        """The index of the file that a slot belongs to."""
        return slot if slot < len(self.entries) else self._renamed[slot - len(self.entries)]

    def indexes_of(self, slots: Iterable[int]) -> set[int]:
        return set(map(self.index_of, slots) if self._renamed else slots)

    def one_per_file(self, slots: Collection[int]) -> Sequence[int]:
        """The slots in the order of the files, with the new path standing for both of a rename."""
        self._budget.spend((6 if self._renamed else 1) * len(slots))
        if not self._renamed:
            return sorted(slots)
        chosen = {self.index_of(slot): slot for slot in sorted(slots, reverse=True)}
        return [chosen[index] for index in sorted(chosen)]

    def cite(self, slot: int) -> tuple[str, str]:
        """A slot's `fact_path`, and its path as it was sent."""
        index = self.index_of(slot)
        if index == slot:
            return f"changes.files[{index}].path", self.entries[index].path
        return f"changes.files[{index}].previous_path", self.entries[index].previous_path or ""


def _enters(pattern: str, folder: str) -> bool:
    """`vendor/crypto/keys/` enters `vendor/crypto`. `keys/` and `**/keys/` name no folder above."""
    steps, names = pattern.replace("[^", "[!").strip("/").split("/"), folder.split("/")
    return len(steps) > len(names) and all(
        step != "**" and fnmatchcase(name, step) for name, step in zip(names, steps, strict=False)
    )
