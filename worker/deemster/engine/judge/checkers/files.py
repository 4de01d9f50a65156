from collections.abc import Callable, Iterator

from pydantic import Field

from deemster.engine.core.wording import quote, quoted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.unknowns import incomplete_file_list, unknown_old_path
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
from deemster.engine.judge.rules.parameters import Globs, PathPatterns, SomePathPatterns, Statuses
from deemster.engine.judge.rules.scope import NOT_REMOVED, Scope, ScopedChecker


class Files(ScopedChecker):
    """Certain files must change, or must not."""

    needs_one_of = ("require", "forbid", "only")

    require: SomePathPatterns | None = Field(
        None,
        description="At least one changed file must match one of these. "
        "A removed file counts only if `statuses` includes `removed`.",
    )
    forbid: PathPatterns | None = Field(
        None,
        description="No changed file may match any of these. "
        "For `statuses`, a rename also counts as removing the old path and adding the new one.",
    )
    only: SomePathPatterns | None = Field(
        None,
        description="At least one file must change, and each one must match one of these. "
        "For a renamed file, both paths must match.",
    )
    statuses: Statuses | None = Field(None, description="Check only the files with these statuses.")

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if scope is None:
            return missing("changes.files")
        outcomes = []
        if self.require:
            outcomes.append(self._require(self.require, scope, facts))
        if self.forbid:
            outcomes.append(self._forbid(self.forbid, scope, facts))
        if self.only:
            outcomes += self._only(self.only, scope, facts)
        return all_of(outcomes)

    def reads(self) -> Iterator[str]:
        yield from FILE_LIST

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        scope = self.scope(facts)
        if scope is None:
            return
        if self.require:
            matches = Scope(scope.files, scope.matching(self.require))
            found = matches.with_statuses(self.statuses or NOT_REMOVED).all_slots()
            for slot in scope.files.one_per_file(found):
                fact_path, path = scope.files.cite(slot)
                yield pass_citation(
                    fact_path, path, f"{quote(path)} is changed.", _take_out(path), path
                )
        if self.forbid:
            yield self._no_match(self.forbid)
        if self.only:
            patterns = quoted(self.only.written)
            message = f"Every {self._noun} matches {patterns}."
            yield pass_citation("changes.files", patterns, message, "Change some other file too.")

    @property
    def _noun(self) -> str:
        status = " or ".join(dict.fromkeys(self.statuses or ())) or "changed"
        return f"{status} file{' within the paths' if self.narrows else ''}"

    def _sees(self, *statuses: str) -> bool:
        return self.statuses is None or any(status in self.statuses for status in statuses)

    def _require(self, patterns: Globs, scope: Scope, facts: Facts) -> Outcome:
        statuses = self.statuses or NOT_REMOVED

        def check(found: Scope) -> Outcome:
            if found.slots:
                return PASSED
            return self._none_found(patterns, self._unseen(patterns, scope, facts, "renamed"))

        return Scope(scope.files, scope.matching(patterns)).check_by_status(statuses, check)

    def _forbid(self, patterns: Globs, scope: Scope, facts: Facts) -> Outcome:
        matches, files = scope.matching(patterns), scope.files
        moved = set() if self.statuses is None else set(filter(self._moves(files), matches))
        expected = f"no match for {quoted(patterns.written)}"
        unseen = self._unseen(patterns, scope, facts, "renamed", "removed", "deleted")
        return Scope(files, matches).check_by_status(
            self.statuses, lambda found: _refuse(found.all_slots() | moved, expected, files, unseen)
        )

    def _moves(self, files: FileList) -> Callable[[int], bool]:
        """Whether a slot is a path that a rename adds or removes, and `statuses` asks for that."""
        adds, removes = self._sees("added", "copied"), self._sees("removed", "deleted")

        def moves(slot: int) -> bool:
            index = files.index_of(slot)
            file = files.entries[index]
            status, old_path = files.statuses[index], file.previous_path
            renamed = status == "renamed" or (status == "modified" and bool(old_path))
            return renamed and old_path != file.path and (adds if slot == index else removes)

        return moves

    def _only(self, patterns: Globs, scope: Scope, facts: Facts) -> list[Outcome]:
        """There is a file, and there is no other file."""
        files, unseen = scope.files, incomplete_file_list(facts)
        if self._sees("renamed") and (renames := files.renames_without_old_path):
            unseen = unseen or unknown_old_path(files, renames[0])
        others = Scope(files, scope.all_slots() - scope.matching(patterns))
        expected = f"only {quoted(patterns.written)}"
        return [
            scope.check_by_status(
                self.statuses,
                lambda seen: PASSED if seen.all_slots() else self._none_found(patterns, unseen),
            ),
            others.check_by_status(
                self.statuses, lambda seen: _refuse(seen.all_slots(), expected, files, unseen)
            ),
        ]

    def _unseen(
        self, patterns: Globs, scope: Scope, facts: Facts, *old_path_is: str
    ) -> Citation | None:
        """Why a file may match though no listed path does."""
        if scope.files.submodules:
            scope = scope.with_statuses(self.statuses, unknown_too=True)
        return incomplete_file_list(facts) or scope.unseen_match(patterns, self._sees(*old_path_is))

    def _none_found(self, patterns: Globs, unseen: Citation | None) -> Outcome:
        return failed(self._no_match(patterns)) if unseen is None else unknown(unseen)

    def _no_match(self, patterns: Globs) -> Citation:
        written = quoted(patterns.written) or "an empty list"
        return Citation(
            "changes.files",
            expected=f"a match for {written}",
            actual="none",
            message=f"No {self._noun} matches {written}.",
            remedy=f"Include one {self._noun} that matches {written}.",
        )


def _refuse(slots: set[int], expected: str, files: FileList, unseen: Citation | None) -> Outcome:
    if not slots:
        return passed_unless(unseen)
    offenders = files.one_per_file(slots)
    citations = (_cite(*files.cite(slot), expected) for slot in offenders)
    return failed_by_each(citations, len(offenders))


def _cite(fact_path: str, path: str, expected: str) -> Citation:
    message = f"{quote(path)} is changed; wanted {expected}."
    return Citation(fact_path, expected, path, message, _take_out(path), path=path)


def _take_out(path: str) -> str:
    return f"Take the change to {quote(path)} out of this pull request."
