"""`&&`, `||` and the macros: all that can have a value although a part is unknown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from deemster.engine.judge.expression.columns import Column
from deemster.engine.judge.expression.errors import OperationError, UnknownError
from deemster.engine.judge.expression.run import Evaluate, Run
from deemster.engine.judge.expression.values import gap_of, with_gap

MACROS = ("all", "exists", "exists_one", "filter", "map")


class Loop(NamedTuple):
    """The part that macros share. `items` gives a list, and `cost` is that of one round."""

    items: Evaluate
    slot: int
    cost: int
    at_once: Column | None = None
    """A quicker way from the items to the list of a `transform`, if nothing is unknown."""


def junction(operands: Sequence[Evaluate], decider: bool) -> Evaluate:
    """`||` if the decider is true, and `&&` if it is false. The order plays no part."""

    def evaluate(run: Run) -> Any:
        gap = None
        for operand in operands:
            try:
                if operand(run) is decider:
                    return decider
            except UnknownError as error:
                gap = gap or error.citation
        if gap:
            raise run.unknown(gap)
        return not decider

    return evaluate


def quantifier(loop: Loop, test: Evaluate, decider: bool) -> Evaluate:
    """`exists` if the decider is true, and `all` if it is false."""
    get_items, slot, cost, _ = loop

    def evaluate(run: Run) -> Any:
        items, slots, gap = get_items(run), run.slots, None
        run.spend(cost * len(items))
        for slots[slot] in items:
            try:
                if test(run) is decider:
                    return decider
            except UnknownError as error:
                gap = gap or error.citation
        if gap := gap or gap_of(items):
            raise run.unknown(gap)
        return not decider

    return evaluate


def exists_one(loop: Loop, test: Evaluate) -> Evaluate:
    """As in CEL, one item that cannot be decided leaves the whole undecided."""
    matches = transform(loop, test, None)

    def evaluate(run: Run) -> bool:
        found = matches(run)
        if gap := gap_of(found):
            raise run.unknown(gap)
        return len(found) == 1

    return evaluate


def transform(loop: Loop, test: Evaluate | None, change: Evaluate | None) -> Evaluate:
    """`filter` and `map`. An item that cannot be decided is left out, and the list is partial."""
    get_items, slot, cost, at_once = loop

    def evaluate(run: Run) -> list[Any]:
        items, slots, gap = get_items(run), run.slots, None
        run.spend(10 + (cost + 2) * len(items))
        if at_once:
            try:
                return with_gap(at_once(run, items), gap_of(items))
            except (UnknownError, OperationError):
                pass
        kept = []
        for slots[slot] in items:
            try:
                if test is None or test(run):
                    kept.append(slots[slot] if change is None else change(run))
            except UnknownError as error:
                gap = gap or error.citation
        return with_gap(kept, gap or gap_of(items))

    return evaluate
