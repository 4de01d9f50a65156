from functools import cached_property
from typing import Self

from pydantic import Field, model_validator

from deemster.engine.core.paths import extension
from deemster.engine.core.wording import listing, quote
from deemster.engine.judge.facts import Facts, FileList, status_of
from deemster.engine.judge.outcome import (
    PASSED,
    Citation,
    Outcome,
    failed_by_each,
    missing,
    partial_list,
)
from deemster.engine.judge.scope import Scope, ScopedChecker
from deemster.engine.judge.snapshot import Items


class FileExtension(ScopedChecker):
    """Every file that is not removed has an acceptable extension."""

    allowed_extensions: Items[str] | None = Field(
        None, description='Only these are accepted. "" stands for a name without one.'
    )
    forbidden_extensions: Items[str] | None = Field(None, description="These are not accepted.")

    @model_validator(mode="after")
    def _has_a_list(self) -> Self:
        if self.allowed_extensions is None and self.forbidden_extensions is None:
            raise ValueError("wanted allowed_extensions or forbidden_extensions, and found neither")
        return self

    @cached_property
    def _allowed(self) -> frozenset[str]:
        return frozenset(map(_comparable, self.allowed_extensions or ()))

    @cached_property
    def _forbidden(self) -> frozenset[str]:
        return frozenset(map(_comparable, self.forbidden_extensions or ()))

    @cached_property
    def _expected(self) -> str:
        allowed = [quote(name) for name in sorted(self._allowed - self._forbidden)]
        if allowed:
            return listing(allowed, "or")
        return "none of " + listing([quote(name) for name in sorted(self._forbidden)])

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if scope is None:
            return missing("changes.files")
        files = scope.files
        extensions = {index: extension(files.paths[index]) for index in scope.new_paths()}
        refused = {found for found in set(extensions.values()) if self._refuses(found)}
        offenders = [
            index
            for index, found in extensions.items()
            if found in refused and status_of(files.entries[index]) != "removed"
        ]
        if offenders:
            citations = (self._cite(files, index, extensions[index]) for index in offenders)
            return failed_by_each(citations, len(offenders))
        return partial_list(facts) if facts.partial else PASSED

    def _refuses(self, found: str) -> bool:
        name = _comparable(found)
        return name in self._forbidden or (bool(self._allowed) and name not in self._allowed)

    def _cite(self, files: FileList, index: int, found: str) -> Citation:
        fact_path, path = files.cite(index)
        quoted = quote(path)
        has = f"the extension {quote(found)}" if found else "no extension"
        return Citation(
            fact_path,
            expected=self._expected,
            actual=found,
            message=f"{quoted} has {has}, which is not accepted.",
            remedy=f"Remove {quoted}, or use a file whose extension is {self._expected}.",
            path=path,
        )


def _comparable(written: str) -> str:
    return "." + written.removeprefix(".").casefold() if written else ""
