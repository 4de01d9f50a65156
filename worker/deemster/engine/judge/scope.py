"""`include_paths` and `exclude_paths`: the part of a change that a checker sees."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from deemster.engine.judge.checker import Checker, PathPatterns
from deemster.engine.judge.facts import Facts, FileList
from deemster.engine.judge.outcome import Outcome, missing, partial_list, skipped


class Tally(NamedTuple):
    """A sum over files. It is a lower bound if the list is partial or a file lacks the figure."""

    known: int
    lacking: Sequence[int]
    """The indexes of the files that lack it."""


class Scope(NamedTuple):
    """The files that remain. `slots` is None when nothing was narrowed."""

    files: FileList
    slots: set[int] | None

    def indexes(self) -> Sequence[int]:
        if self.slots is None:
            return range(len(self.files.entries))
        return sorted({self.files.index_of(slot) for slot in self.slots})

    def new_paths(self) -> Sequence[int]:
        """The indexes of the files whose new path remains."""
        count = len(self.files.entries)
        return range(count) if self.slots is None else sorted(s for s in self.slots if s < count)

    def matching(self, patterns: PathPatterns) -> set[int]:
        slots = self.files.matching(patterns.expressions)
        return slots if self.slots is None else slots & self.slots

    def tally(self, figure: Literal["additions", "deletions", "is_test_file"]) -> Tally:
        entries = self.files.entries
        known, lacking = 0, []
        for index in self.indexes():
            value = entries[index].get(figure)
            if value is None:
                lacking.append(index)
            else:
                known += value
        return Tally(known, lacking)


class ScopedChecker(Checker):
    include_paths: PathPatterns | None = Field(None, description="See only these paths.")
    exclude_paths: PathPatterns | None = Field(None, description="Do not see these paths.")

    def check(self, facts: Facts) -> Outcome:
        files = facts.files
        include = self.include_paths.expressions if self.include_paths else ()
        exclude = self.exclude_paths.expressions if self.exclude_paths else ()
        if not (include or exclude):
            return self.check_scope(facts, None if files is None else Scope(files, None))
        if files is None:
            return missing("changes.files")
        slots = files.matching(include) if include else set(range(len(files.paths)))
        slots -= files.matching(exclude)
        if slots:
            return self.check_scope(facts, Scope(files, slots))
        if facts.partial:
            return partial_list(facts)
        return skipped("No changed file is within the policy's paths.")

    @abstractmethod
    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        """`scope` is None when nothing was narrowed and the snapshot has no file list."""
