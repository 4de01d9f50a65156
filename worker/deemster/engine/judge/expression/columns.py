"""The body of a `filter` or `map`, for all its items at once.

That saves several calls for each item, but only simple bodies have this form, and it cannot go
on past an item that has no value. It then raises, and the caller starts again, item by item.
"""

import operator
from collections.abc import Callable, Sequence
from itertools import compress, repeat
from typing import Any

from deemster.engine.judge.expression import views
from deemster.engine.judge.expression.functions import direct_operation
from deemster.engine.judge.expression.run import Run
from deemster.engine.judge.expression.tree import Typed

Column = Callable[[Run, list[Any]], list[Any]]
"""From a loop's items to a value for each."""


def transform(slot: int, test: Typed | None, change: Typed | None) -> Column | None:
    """From the items to the macro's list. None if the body is not simple."""
    passes = _column(test, slot) if test else None
    changed = _column(change, slot) if change else _items
    if changed is None or (test and passes is None):
        return None
    if passes is None:  # a copy, since lists are told apart by their identity
        return lambda run, items: list(changed(run, items))
    return lambda run, items: changed(run, list(compress(items, passes(run, items))))


def _column(part: Typed, slot: int) -> Column | None:
    if part.op == "literal":
        return lambda run, items: list(repeat(part.detail, len(items)))
    if slot not in part.slots:  # it is worked out and charged once, not for each item
        return None
    if part.op == "slot":
        return _items
    args = [column for arg in part.args if (column := _column(arg, slot))]
    if len(args) < len(part.args):
        return None
    if part.op == "field":
        return _field(part, *args)
    if part.op in ("&&", "||"):
        return _junction(args, decider=part.op == "||")
    if part.op == "matches":
        return lambda run, items: part.detail.finds_each(run, args[0](run, items))
    if apply := direct_operation(part):
        return lambda run, items: list(map(apply, *[arg(run, items) for arg in args]))
    if part.op == "equal" and all(arg.type.kind == "string" for arg in part.args):
        return _equal_texts(operator.eq if part.detail else operator.ne, *args)
    return None


def _items(run: Run, items: list[Any]) -> list[Any]:
    return items


def _field(part: Typed, holders: Column) -> Column:
    name, read = part.detail.name, part.detail.read
    of_all_files = views.OF_ALL_FILES.get(read)

    def column(run: Run, items: list[Any]) -> list[Any]:
        held, files = holders(run, items), run.facts.files
        if of_all_files and files and files.is_plain and held is run.facts.changes["files"]:
            return list(of_all_files(files))
        return [read(run, holder, name) for holder in held]

    return column


def _junction(operands: Sequence[Column], decider: bool) -> Column:
    """Each operand sees only the items that those before it left open."""

    def column(run: Run, items: list[Any]) -> list[Any]:
        values = [decider] * len(items)
        still_open: Sequence[int] = range(len(items))
        for operand in operands:
            found = operand(run, items)
            goes_on = list(map(operator.not_, found)) if decider else found
            items, still_open = list(compress(items, goes_on)), list(compress(still_open, goes_on))
        for position in still_open:
            values[position] = not decider
        return values

    return column


def _equal_texts(compare: Callable[[str, str], bool], left: Column, right: Column) -> Column:
    def column(run: Run, items: list[Any]) -> list[Any]:
        some, others = left(run, items), right(run, items)
        run.spend(2 * len(items) + min(sum(map(len, some)), sum(map(len, others))) // 32)
        return list(map(compare, some, others))

    return column
