"""A snapshot as checkers read it. Values that several checkers need are computed once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import msgspec

from deemster.engine.core.budget import Budget
from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.values import JsonObject
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.records import Records
from deemster.engine.judge.facts.snapshot import Changes, FactSnapshot, PullRequest

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

FILE_LIST = (
    "changes.files.path",
    "changes.files.previous_path",
    "changes.files.status",
    "changes.files.is_submodule",
    "changes.total_files",
    "changes.additions",
    "changes.deletions",
    "ingestion_status.complete",
)
"""The facts that say which paths changed and whether the list is whole, for `Checker.reads`."""


class Facts:
    """Everything that one evaluation knows."""

    __slots__ = (
        "_derived",
        "budget",
        "changes",
        "data",
        "files",
        "matcher",
        "partial",
        "records",
        "sent",
        "snapshot",
    )

    def __init__(
        self,
        snapshot: FactSnapshot,
        matcher: PathMatcher,
        sent: JsonObject,
        *,
        records: Records | None = None,
    ) -> None:
        self.sent = sent
        """`data` as it was sent, with the user's own facts in it."""
        self.snapshot = snapshot
        self.matcher = matcher
        self.budget = Budget()
        self._derived: dict[object, Any] = {}
        self.data = data = snapshot["data"]
        self.records = records = records or msgspec.convert(data, Records)
        self.changes: Changes = data.get("changes") or {}
        entries = records.changes.files if records.changes else None
        self.files = None if entries is None else FileList(entries, matcher, self.budget)
        # A partial list proves what is present, never what is absent.
        self.partial = (
            (self.changes.get("total_files") or 0) > len(entries or ())
            or (data.get("ingestion_status") or {}).get("complete") is False
            or (not entries and self.states_changed_lines)
        )

    @property
    def states_changed_lines(self) -> bool:
        return bool(self.changes.get("additions") or self.changes.get("deletions"))

    @property
    def pull_request(self) -> PullRequest:
        return self.data.get("pull_request") or {}

    def once(self, derive: Callable[["Facts"], T]) -> T:
        """`derive(self)`, worked out only for the first rule that asks."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        derived: T = self._derived[derive]
        return derived

    def recall(self, derive: Callable[[K, "Facts"], T], key: K) -> T:
        """`derive(key, self)`, worked out once, but charged each time that it is asked for."""
        if known := self._derived.get((derive, key)):
            derived: T = known[0]
            self.budget.spend(known[1])
            return derived
        left = self.budget.left
        derived = derive(key, self)
        self._derived[derive, key] = derived, left - self.budget.left
        return derived


def changed_paths(facts: Facts) -> frozenset[str]:
    return frozenset(facts.files.paths if facts.files else ())
