from pydantic import Field

from deemster.engine.core.wording import plural
from deemster.engine.judge.facts import Facts
from deemster.engine.judge.outcome import PASSED, Citation, Outcome, failed, missing, partial_list
from deemster.engine.judge.scope import Scope, ScopedChecker
from deemster.engine.judge.snapshot import Count

_STATED_COUNT = "metadata.test_files_changed_count"


class Coverage(ScopedChecker):
    """The change comes with tests."""

    min_tests: Count = Field(1, description="The fewest test files that must change.")

    def check_scope(self, facts: Facts, scope: Scope | None) -> Outcome:
        stated = (facts.data.get("metadata") or {}).get("test_files_changed_count")
        if stated is not None and (scope is None or scope.slots is None):
            return PASSED if stated >= self.min_tests else self._too_few(_STATED_COUNT, stated)
        if scope is None:
            return missing(_STATED_COUNT) if self.min_tests else PASSED
        tests = scope.tally("is_test_file")
        if tests.known >= self.min_tests:
            return PASSED
        if facts.partial:
            return partial_list(facts)
        if tests.known + len(tests.lacking) >= self.min_tests:
            return missing(f"changes.files[{tests.lacking[0]}].is_test_file")
        return self._too_few("changes.files", tests.known)

    def _too_few(self, fact_path: str, count: int) -> Outcome:
        return failed(
            Citation(
                fact_path,
                expected=f">= {self.min_tests}",
                actual=str(count),
                message=f"{plural(count, 'test file')} changed; the minimum is {self.min_tests}.",
                remedy=f"Change {plural(self.min_tests - count, 'more test file')}.",
            )
        )
