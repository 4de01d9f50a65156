import unicodedata
from collections.abc import Iterator
from functools import cached_property, partial

from pydantic import Field

from deemster.engine.core.paths import extension, extensions
from deemster.engine.core.wording import quote, quoted
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.unknowns import incomplete_file_list
from deemster.engine.judge.facts.view import FILE_LIST, Facts
from deemster.engine.judge.rules.outcome import (
    Outcome,
    failed_by_each,
    missing,
    pass_citation,
    passed_unless,
)
from deemster.engine.judge.rules.parameters import Extensions
from deemster.engine.judge.rules.scope import NOT_REMOVED, Scope, ScopedChecker

_MOST_ENDINGS = 16


class FileExtension(ScopedChecker):
    """Each changed file must have an acceptable extension. Removed files are ignored.

    The extension starts at the last dot of the file's new name. `Makefile`, `.env` and any
    submodule have the extension `""`. Letter case does not matter, and you can leave out the dot.
    """

    needs_one_of = ("allowed_extensions", "forbidden_extensions")

    allowed_extensions: Extensions | None = Field(
        None, description="Only these extensions are allowed. An empty list allows all."
    )
    forbidden_extensions: Extensions | None = Field(
        None, description="These extensions are not allowed."
    )

    @cached_property
    def _allowed(self) -> frozenset[str]:
        return frozenset(map(_comparable, self.allowed_extensions or ()))

    @cached_property
    def _forbidden(self) -> frozenset[str]:
        return frozenset(map(_comparable, self.forbidden_extensions or ()))

    @cached_property
    def _expected(self) -> str:
        if allowed := sorted(self._allowed - self._forbidden):
            return quoted(allowed)
        return f"not {quoted(sorted(self._forbidden))}" if self._forbidden else "accepted"

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if scope is None:
            return missing("changes.files")
        files = scope.files
        found = facts.once(_extensions)
        facts.budget.spend(6 * len(found) + sum(map(len, found)) // 4)
        refused = self._refused(found | {""} if files.submodules else found)
        if not refused:
            return passed_unless(incomplete_file_list(facts))
        having = Scope(files, _having(refused, scope))
        return having.check_by_status(NOT_REMOVED, partial(self._refuse, facts))

    def reads(self) -> Iterator[str]:
        yield from FILE_LIST

    def explain_pass(self, facts: Facts) -> Iterator[Citation]:
        message = f"Every extension is {self._expected}."
        yield pass_citation(
            "changes.files", self._expected, message, "Add a file with another extension."
        )

    def _refused(self, found: set[str]) -> set[str]:
        allowed, forbidden = self._allowed, self._forbidden
        return {
            written
            for written in found
            if (name := written.casefold()) in forbidden or (allowed and name not in allowed)
        }

    def _refuse(self, facts: Facts, having: Scope) -> Outcome:
        if offenders := having.new_paths():
            return failed_by_each((self._cite(having.files, n) for n in offenders), len(offenders))
        return passed_unless(incomplete_file_list(facts))

    def _cite(self, files: FileList, index: int) -> Citation:
        found = _extension_of(files, index)
        fact_path, path = files.cite(index)
        shown = quote(path)
        has = f"the extension {quote(found)}" if found else "no extension"
        return Citation(
            fact_path,
            expected=self._expected,
            actual=found,
            message=f"{shown} has {has}, which is not accepted.",
            remedy=f"Remove {shown}, or use a file whose extension is {self._expected}.",
            path=path,
        )


def _extensions(facts: Facts) -> set[str]:
    return extensions(facts.files.paths if facts.files else ())


def _having(refused: set[str], scope: Scope) -> set[int]:
    files = scope.files
    endings = tuple(refused) if len(refused) <= _MOST_ENDINGS else ("",)
    return {
        index
        for index in scope.new_paths()
        if files.paths[index].endswith(endings)  # a quick first look
        and _extension_of(files, index) in refused
    }


def _extension_of(files: FileList, index: int) -> str:
    return "" if files.entries[index].is_submodule is True else extension(files.paths[index])


def _comparable(written: str) -> str:
    name = unicodedata.normalize("NFC", written).removeprefix(".").casefold()
    return f".{name}" if written else ""
