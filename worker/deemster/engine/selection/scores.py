"""The scores of one term, read as a whole.

A column that is written the usual way is proved valid by one scan of its JSON text. Any other is
read score by score, which gives the same values and finds the faults.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import orjson

from deemster.engine.core.scanner import Scanner
from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import describe, quote
from deemster.engine.selection.decimals import Exact, read_decimal
from deemster.engine.selection.faults import Reason, SelectionError

UNITS = 10**15
"""A score of 1, counted in units. Integers add several times faster than decimals."""


class Scores(NamedTuple):
    """A candidate's score is `values[index] * scale` units."""

    values: Sequence[Exact]
    scale: Exact


class _Fault(NamedTuple):
    unreadable: bool
    candidate: str
    key: str
    sent: object


def _list_of(score: bytes) -> Scanner:
    item = rb'(?:%s|"(?:%s)")' % (score, score)
    return Scanner(rb"\[%s(?:,%s)*\]" % (item, item))


_WHOLE_UNITS = _list_of(rb"0(?:\.\d{1,15})?|1(?:\.0{1,15})?")
_IN_RANGE = _list_of(rb"0(?:\.\d{1,50})?|1(?:\.0{1,50})?|[1-9](?:\.\d{1,50})?e-[1-9]\d?")


def read_scores(
    ids: list[str], rows: list[JsonObject], columns: dict[str, list[Any]]
) -> dict[str, Scores]:
    """`columns` are the terms that the request asks for; `rows` may have others, checked too."""
    scores = {key: _at_once(column) for key, column in columns.items()}
    faults: list[_Fault] = []

    def one(index: int, key: str) -> Decimal:
        sent = rows[index][key]
        value = read_decimal(sent, ("candidates", index, "softTerms", key))
        if value is None or not 0 <= value <= 1:
            faults.append(_Fault(value is None, ids[index], key, sent))
        return value or Decimal(0)

    read = {
        key: column or Scores([one(index, key) for index in range(len(ids))], Decimal(UNITS))
        for key, column in scores.items()
    }
    for index, key in _doubtful_extras(rows, columns):
        one(index, key)
    if faults:
        raise _error(min(faults))
    return read


def _at_once(column: list[Any]) -> Scores | None:
    text = orjson.dumps(column)
    bare = text.translate(None, b'["]')
    if _WHOLE_UNITS.accepts(text):
        # "0.25" is parsed as 0.25e15. That is a whole number below 2^53, so nothing is rounded.
        units = orjson.loads(b"[%se15]" % bare.replace(b",", b"e15,"))
        return Scores(list(map(float.__trunc__, units)), 1)
    if _IN_RANGE.accepts(text):
        return Scores(list(map(Decimal, bare.decode().split(","))), Decimal(UNITS))
    return None


def _doubtful_extras(rows: list[JsonObject], asked: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Where the scores are that nobody asked for, unless a scan shows that all are valid."""
    if sum(map(len, rows)) == len(rows) * len(asked):
        return
    extras = [score for row in rows for key, score in row.items() if key not in asked]
    if not _IN_RANGE.accepts(orjson.dumps(extras)):
        for index, row in enumerate(rows):
            yield from ((index, key) for key in sorted(row) if key not in asked)


def _error(fault: _Fault) -> SelectionError:
    reason: Reason = "invalid_decimal" if fault.unreadable else "score_out_of_range"
    why = "not a finite decimal" if fault.unreadable else "outside [0, 1]"
    return SelectionError(
        reason,
        f"The candidate {quote(fault.candidate)} scores {describe(fault.sent)} "
        f"for the term {quote(fault.key)}, which is {why}.",
    )
