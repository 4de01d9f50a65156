"""Checking the types of a snapshot. msgspec accepts quickly, and pydantic says what is wrong."""

from typing import Any, Required, get_type_hints

import msgspec
from pydantic import TypeAdapter
from typing_extensions import TypedDict

from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.validation import validate
from deemster.engine.judge.facts.records import Records
from deemster.engine.judge.facts.snapshot import (
    Changes,
    CoverageFacts,
    CoverageReport,
    Data,
    FactSnapshot,
)
from deemster.engine.judge.facts.view import Facts

SNAPSHOT = TypeAdapter(FactSnapshot)


def read_facts(sent: Any, matcher: PathMatcher) -> Facts:
    """Raises `RequestError`."""
    snapshot, records = read_snapshot(sent)
    return Facts(snapshot, matcher, sent["data"], records=records)


def read_snapshot(sent: object) -> tuple[FactSnapshot, Records]:
    """The known facts, without any other field. Raises `RequestError`."""
    try:
        # The long lists are checked as records. With no field to drop, they need no copy.
        snapshot = msgspec.convert([sent], _AllButLists).snapshot
        return snapshot, msgspec.convert(snapshot["data"], Records)
    except msgspec.ValidationError:
        snapshot = _copied(sent)
        return snapshot, msgspec.convert(snapshot["data"], Records)


def _copied(sent: object) -> FactSnapshot:
    try:
        return msgspec.convert([sent], _Whole).snapshot
    except msgspec.ValidationError:
        return validate(SNAPSHOT, sent, ["fact_snapshot"])


def _variant(shape: Any, **types: Any) -> Any:
    fields = get_type_hints(shape, include_extras=True) | types
    return TypedDict(shape.__name__, fields, total=False)  # type: ignore[operator]


_Base = _variant(CoverageReport, files=Any)
_Data = _variant(
    Data,
    changes=_variant(Changes, files=Any) | None,
    coverage=_variant(CoverageFacts, files=Any, base=_Base | None) | None,
)
_Snapshot: Any = _variant(FactSnapshot, data=Required[_Data])


# msgspec analyses any other type than a struct anew for each call.
class _Whole(msgspec.Struct, array_like=True):
    snapshot: FactSnapshot


class _AllButLists(msgspec.Struct, array_like=True):
    snapshot: _Snapshot
