from collections.abc import Iterator

from pydantic import Field

from deemster.engine.core.wording import quote
from deemster.engine.judge.doubts import missing, unlisted
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import Citation, Outcome, failed_by_each, ground, passed_unless
from deemster.engine.judge.parameters import PathPatterns
from deemster.engine.judge.phrases import quoted
from deemster.engine.judge.scope import Scope, ScopedChecker


class SecurityPath(ScopedChecker):
    """No protected path is added, changed, renamed or removed."""

    security_paths: PathPatterns = Field(
        ["auth/", "config/"],  # type: ignore[assignment]  # defaults are validated too
        description="The protected paths.",
    )

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        if scope is None:
            return missing("changes.files")
        touched = scope.files.one_per_file(scope.matching(self.security_paths))
        if touched:
            return failed_by_each((_cite(*scope.files.cite(s)) for s in touched), len(touched))
        return passed_unless(unlisted(facts))

    def grounds(self, facts: Facts) -> Iterator[Citation]:
        remedy = f"Change a file that matches {quoted(self.security_paths.written) or 'a pattern'}."
        yield ground("changes.files", "none", "No protected path is changed.", remedy)


def _cite(fact_path: str, path: str) -> Citation:
    shown = quote(path)
    return Citation(
        fact_path,
        expected="no change to a protected path",
        actual=path,
        message=f"The protected path {shown} is changed.",
        remedy=f"Take the change to {shown} out of this pull request.",
        path=path,
    )
