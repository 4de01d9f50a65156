"""`include_paths` and `exclude_paths`: the part of a change that a checker sees."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from msgspec import Struct
from pydantic import Field

from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import STATUSES, FileList, PathList
from deemster.engine.judge.facts.unknowns import (
    incomplete_file_list,
    unknown_old_path,
    unknown_status,
    unseen_submodule,
)
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.base import Checker
from deemster.engine.judge.rules.outcome import PASSED, Outcome, if_both_agree, skipped, unknown
from deemster.engine.judge.rules.parameters import Globs, PathPatterns

NOT_REMOVED = ("added", "modified", "renamed")

_NONE_REMAIN = skipped("No changed file is within the policy's paths.")


class Scope(Struct):
    """The files that remain. `slots` is None when nothing was narrowed.

    A method that lists files charges for the pass that its caller is about to make over them.
    """

    files: FileList
    slots: set[int] | None
    assumed: Collection[int] = ()
    """The indexes of files that may or may not be within the paths, and are taken to be."""

    def indexes(self) -> Sequence[int]:
        self._spend(10)
        if self.slots is None:
            return range(len(self.files.entries))
        self.files.spend(len(self.slots) + len(self.assumed), 4)
        return sorted(self.files.indexes_of(self.slots).union(self.assumed))

    def all_slots(self) -> set[int]:
        self._spend(1)
        return set(range(len(self.files.paths))) if self.slots is None else self.slots

    def new_paths(self) -> Sequence[int]:
        """The indexes of the files whose new path remains."""
        self._spend(4)
        count = len(self.files.entries)
        return range(count) if self.slots is None else sorted(s for s in self.slots if s < count)

    def matching(self, patterns: Globs) -> set[int]:
        slots = self.files.matching(patterns.expressions)
        return slots if self.slots is None else slots & self.slots

    def unseen_match(self, patterns: Globs, old_paths: bool = True) -> Citation | None:
        """Why a listed file may match though its paths do not. `old_paths` says if those count."""
        files = self.files
        if old_paths and patterns.written and (renames := files.renames_without_old_path):
            return unknown_old_path(files, renames[0])
        for slot in files.submodules_entered_by(patterns.written):
            if self.slots is None or slot in self.slots:
                return unseen_submodule(files, slot)
        return None

    def with_statuses(self, statuses: Iterable[str] | None, unknown_too: bool = False) -> "Scope":
        """The files that have one of the statuses. `unknown_too` adds those that may have."""
        if statuses is None:
            return self
        self._spend(10)
        files = self.files
        wanted: set[str | None] = {STATUSES[word] for word in statuses}
        if unknown_too or wanted.issuperset(STATUSES.values()):
            wanted.add(None)
        of_slot = files.statuses
        slots = {slot for slot in self.all_slots() if of_slot[slot] in wanted}
        return Scope(files, slots, self.assumed if "renamed" in wanted else ())

    def check_by_status(
        self, statuses: Collection[str] | None, check: Callable[["Scope"], Outcome]
    ) -> Outcome:
        """Check the files that have one of the statuses. UNKNOWN if an unknown status decides."""
        if statuses is None:
            return check(self)
        possible = self.with_statuses(statuses, unknown_too=True)
        if not self.files.has_unknown_status:
            return check(possible)
        certain = possible.with_statuses(statuses)
        undecided = possible.all_slots() - certain.all_slots()
        if not undecided:
            return check(certain)
        unknown_fact = unknown_status(self.files, self.files.index_of(min(undecided)))
        return if_both_agree(check(certain), check(possible), unknown_fact)

    def _spend(self, units_each: int) -> None:
        self.files.spend(len(self.files.paths if self.slots is None else self.slots), units_each)


class ScopedChecker(Checker):
    """A checker that sees only some paths, and is SKIPPED if the change touches none of them."""

    include_paths: PathPatterns | None = Field(
        None, description="Check only the files that match these patterns."
    )
    exclude_paths: PathPatterns | None = Field(
        None, description="Ignore the files that match these patterns."
    )

    @cached_property
    def narrows(self) -> bool:
        return any(paths and paths.written for paths in (self.include_paths, self.exclude_paths))

    def remaining(self, paths: PathList) -> set[int]:
        """The positions of the paths that the checker sees."""
        include = self.include_paths.expressions if self.include_paths else ()
        exclude = self.exclude_paths.expressions if self.exclude_paths else ()
        if not include:
            paths.spend(len(paths.paths), 1)
        included = paths.matching(include) if include else set(range(len(paths.paths)))
        return included - paths.matching(exclude) if exclude else included

    def scope(self, facts: Facts) -> Scope | None:
        if facts.files is None:
            return None
        return Scope(facts.files, self.remaining(facts.files) if self.narrows else None)

    def check(self, facts: Facts) -> Outcome:
        if not self.narrows:
            return self.check_scope(facts, Scope(facts.files, None) if facts.files else None)
        scope = self.scope(facts)
        if scope and (widened := self._widened(scope)):
            widest, unknown_fact = widened
            outcome = if_both_agree(
                self.check_scope(facts, scope), self.check_scope(facts, widest), unknown_fact
            )
            if scope.slots or outcome.verdict == "UNKNOWN":
                return outcome
            # The policy may not apply at all.
            passes = outcome.verdict == "PASS"
            return PASSED._replace(unknown_fact=unknown_fact) if passes else unknown(unknown_fact)
        if scope and scope.slots:
            return self.check_scope(facts, scope)
        partial = incomplete_file_list(facts)
        return _NONE_REMAIN if partial is None else self.check_unlisted(facts, scope, partial)

    def _widened(self, scope: Scope) -> tuple[Scope, Citation] | None:
        """The scope with every listed file that may be within the paths, if there is such a file.

        That is a rename with no old path, or a submodule that `include_paths` reaches into.
        """
        files = scope.files
        if not (files.renames_without_old_path or files.submodules):
            return None
        slots = scope.all_slots()
        files.spend(len(files.renames_without_old_path), 3)
        renames = [index for index in files.renames_without_old_path if index not in slots]
        entered = files.submodules_entered_by(
            self.include_paths.written if self.include_paths else ()
        )
        if not (renames or entered):
            return None
        excluded = files.matching(self.exclude_paths.expressions if self.exclude_paths else ())
        submodules = set(entered) - slots - excluded
        widest = Scope(files, slots | submodules, {*renames, *map(files.index_of, submodules)})
        if renames:
            return widest, unknown_old_path(files, renames[0])
        return (widest, unseen_submodule(files, min(submodules))) if submodules else None

    @abstractmethod
    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        """`scope` is None when the snapshot has no file list."""

    def check_unlisted(self, facts: Facts, scope: Scope | None, unknown_fact: Citation) -> Outcome:
        """No listed file remains, but one that is not listed might."""
        return unknown(unknown_fact)


class ReportChecker(ScopedChecker):
    """A checker whose paths also narrow a report, which it can judge without the file list."""

    def check_unlisted(self, facts: Facts, scope: Scope | None, unknown_fact: Citation) -> Outcome:
        outcome = self.check_scope(facts, scope)
        return (
            outcome if outcome.verdict == "UNKNOWN" else outcome._replace(unknown_fact=unknown_fact)
        )
