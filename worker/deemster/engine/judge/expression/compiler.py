"""A typed tree to closures. Each expression is compiled twice: to judge, and to cite."""

from collections.abc import Callable
from functools import partial
from typing import Any

from deemster.engine.core.wording import quote
from deemster.engine.judge.expression import columns, containers, logic, readers, tracing, views
from deemster.engine.judge.expression.errors import OperationError, UnknownError
from deemster.engine.judge.expression.functions import Overload, comparison_cost, direct_operation
from deemster.engine.judge.expression.run import Evaluate, Run
from deemster.engine.judge.expression.tree import Typed
from deemster.engine.judge.expression.values import KINDS, WrittenMap, a
from deemster.engine.judge.facts.citation import Citation

_UNITS = {"literal": 0, "slot": 1, "field": 2, "equal": 2, "look_up": 10, "in": 10, "list": 10}
_USUAL_UNITS = 4
_ALREADY_CHEAP = ("literal", "variable", "data", "sent", "snapshot")


def cost_of(part: Typed) -> int:
    """The units of one evaluation in a loop, less what its parts charge as they go."""
    if part.op == "literal":
        return len(part.detail) // 32 if part.type.kind == "string" else 0
    if not part.slots:
        return 2
    return _UNITS.get(part.op, _USUAL_UNITS) + len(part.args) + sum(map(cost_of, part.args))


class Compiler:
    def __init__(self, *, traced: bool) -> None:
        self._traced = traced
        self._variables: dict[Typed, Evaluate] = {}

    def compile(self, part: Typed, *, in_loop: bool = False) -> Evaluate:
        """What does not depend on the loop that it is in is worked out once."""
        if in_loop and not part.slots and part.op not in _ALREADY_CHEAP:
            return self._once(part)
        if part.op == "variable":
            (value,) = part.args
            if value not in self._variables:
                self._variables[value] = self._once(value)
            return self._variables[value]
        if part.op in logic.MACROS:
            return self._macro(part, in_loop)
        args = [self.compile(arg, in_loop=in_loop) for arg in part.args]
        if part.op in ("&&", "||"):
            return self._junction(args, decider=part.op == "||")
        if part.op in ("field", "look_up") and self._traced:
            return _traced_access(part, *args)
        if apply := direct_operation(part):
            return _direct(apply, part, *args)
        return _BUILDERS[part.op](part, *args)

    def _once(self, part: Typed) -> Evaluate:
        evaluate = self.compile(part)
        return tracing.replayed(evaluate, _remembered) if self._traced else _remembered(evaluate)

    def _junction(self, operands: list[Evaluate], decider: bool) -> Evaluate:
        if not self._traced:
            return logic.junction(operands, decider)
        return tracing.junction(logic.junction([*map(tracing.operand, operands)], decider), decider)

    def _macro(self, part: Typed, in_loop: bool) -> Evaluate:
        items, *parts = part.args
        cost = 1 + sum(map(cost_of, parts))
        cost *= 2 if self._traced else 1
        loop = logic.Loop(self.compile(items, in_loop=in_loop), part.detail, cost)
        bodies = [self.compile(body, in_loop=True) for body in parts]
        if part.op in ("all", "exists"):
            decider = part.op == "exists"
            if not self._traced:
                return logic.quantifier(loop, bodies[0], decider)
            whole = logic.quantifier(loop, tracing.operand(bodies[0]), decider)
            return tracing.quantifier(whole, decider, loop.slot)
        if not self._traced:
            roles = [None, *parts][-2:] if part.op == "map" else [*parts, None]
            loop = loop._replace(at_once=columns.transform(loop.slot, *roles))
        change = bodies.pop() if part.op == "map" else None
        if not bodies:
            return logic.transform(loop, None, change)
        test = tracing.if_true(bodies[0]) if self._traced else bodies[0]
        if part.op == "exists_one":
            return logic.exists_one(loop, test)
        return logic.transform(loop, test, change)


def _remembered(evaluate: Evaluate) -> Evaluate:
    def once(run: Run) -> Any:
        value = run.memo.get(evaluate)
        if value is None:
            try:
                value = evaluate(run)
            except UnknownError as error:
                value = error.citation
            run.memo[evaluate] = value
        if type(value) is Citation:
            raise run.unknown(value)
        return value

    return once


def _failure(run: Run, part: Typed, error: OperationError) -> UnknownError:
    run.spend(20)
    if run.trace is None:
        return UnknownError(_NOT_SHOWN)
    run.spend(len(part.source) // 8)
    return UnknownError(
        Citation(
            "",
            expected="a value",
            actual=str(error),
            message=f"{quote(part.text)} has no value: {error}.",
            remedy="Correct the fact, or have the expression handle this case.",
            code="facts_incomplete",
        )
    )


_NOT_SHOWN = Citation("", "", "", "", "", "facts_incomplete")


def _applying(operation: Callable[..., Any], part: Typed, *args: Evaluate) -> Evaluate:
    """`operation(run, *values)`, for one that takes any value and may fail."""
    first, last = args[0], args[-1]

    def unary(run: Run) -> Any:
        try:
            return operation(run, first(run))
        except OperationError as error:
            raise _failure(run, part, error) from None

    def binary(run: Run) -> Any:
        try:
            return operation(run, first(run), last(run))
        except OperationError as error:
            raise _failure(run, part, error) from None

    return unary if len(args) == 1 else binary


def _call(part: Typed, *args: Evaluate) -> Evaluate:
    overloads: dict[tuple[str, ...], Overload] = part.detail

    def dispatch(run: Run, *values: Any) -> Any:
        kinds = tuple([KINDS[type(value)] for value in values])
        if kinds not in overloads:
            raise OperationError(f"it does not take {' and '.join(map(a, kinds))}")
        _, apply, cost = overloads[kinds]
        run.spend(5 + (cost(*values) if cost else 0))
        return apply(*values)

    if any(arg.type.is_dynamic for arg in part.args):
        return _applying(dispatch, part, *args)
    ((_, apply, cost),) = overloads.values()

    def charged(run: Run, *values: Any) -> Any:
        run.spend(2 + (cost(*values) if cost else 0))
        return apply(*values)

    return _applying(charged, part, *args)


def _direct(apply: Callable[..., bool], part: Typed, *args: Evaluate) -> Evaluate:
    first, last = args[0], args[-1]
    if len(args) == 1:
        return lambda run: apply(first(run))
    left, right = part.args
    if right.op != "literal":
        return lambda run: apply(first(run), last(run))
    literal = right.detail
    if left.op != "field" or left.args[0].op != "slot" or left.detail.read is not readers.plain:
        return lambda run: apply(first(run), literal)
    slot, name = left.args[0].detail, left.detail.name

    def field_with_literal(run: Run) -> bool:
        """Like `f.additions < 500`, the usual test in a loop, in one call instead of three."""
        value = None if run.trace else run.slots[slot].get(name)
        return apply(first(run) if value is None else value, literal)

    return field_with_literal


def _equal(part: Typed, left: Evaluate, right: Evaluate) -> Evaluate:
    if all(arg.type.kind == "string" for arg in part.args):
        return _equal_texts(left, right, part.detail)
    equal = _applying(containers.equal, part, left, right)
    return equal if part.detail else lambda run: not equal(run)


def _equal_texts(left: Evaluate, right: Evaluate, wanted: bool) -> Evaluate:
    def evaluate(run: Run) -> bool:
        one, other = left(run), right(run)
        run.spend(8 + comparison_cost(one, other))
        return (one == other) is wanted

    return evaluate


def _field(part: Typed, holder: Evaluate) -> Evaluate:
    name, read, slot = part.detail.name, part.detail.read, part.args[0].detail
    if part.args[0].op == "data":
        return lambda run: read(run, run.facts.data, name)
    if part.args[0].op != "slot":
        return lambda run: read(run, holder(run), name)
    return lambda run: read(run, run.slots[slot], name)


def _keyed(operation: Callable[..., Any], part: Typed, *args: Evaluate) -> Evaluate:
    """For an operation whose unknowns name its last argument, which must not be a secret."""

    def discreet(run: Run, *values: Any) -> Any:
        try:
            return operation(run, *values)
        except UnknownError:
            raise OperationError("the snapshot has nothing under that name") from None

    return _applying(discreet if part.args[-1].is_secret else operation, part, *args)


def _traced_access(part: Typed, holder: Evaluate, key: Evaluate | None = None) -> Evaluate:
    slot, is_record = max(part.slots, default=-1), part.type.kind == "record"
    noting = partial(tracing.noting, slot=slot, is_secret=part.is_secret, is_record=is_record)
    if key is None:
        name, read = part.detail.name, noting(part.detail.read)
        return lambda run: read(run, holder(run), name)
    look_up = containers.look_up
    return _keyed(look_up if part.args[1].is_secret else noting(look_up), part, holder, key)


def _narrow(part: Typed, value: Evaluate) -> Evaluate:
    def narrow(run: Run, found: Any) -> Any:
        if KINDS[type(found)] != part.type.kind:
            raise OperationError(f"found {a(KINDS[type(found)])}, wanted {a(part.type.kind)}")
        return found

    return _applying(narrow, part, value)


def _written_map(part: Typed, *args: Evaluate) -> Evaluate:
    entries = list(zip(args[::2], args[1::2], strict=True))

    def evaluate(run: Run) -> WrittenMap:
        run.spend(40 + 5 * len(entries))
        written = WrittenMap((key(run), value(run)) for key, value in entries)
        if len(written) < len(entries):
            raise _failure(run, part, OperationError("a key is repeated"))
        return written

    return evaluate


def _constant(value: Any) -> Evaluate:
    return lambda run: value


def _slot(slot: int) -> Evaluate:
    return lambda run: run.slots[slot]


_BUILDERS: dict[str, Callable[..., Evaluate]] = {
    "literal": lambda part: _constant(part.detail),
    "slot": lambda part: _slot(part.detail),
    "data": lambda part: lambda run: run.facts.data,
    "sent": lambda part: lambda run: run.facts.sent,
    "snapshot": lambda part: lambda run: run.facts.snapshot,
    "list": lambda part, *items: lambda run: [item(run) for item in items],
    "entries": _written_map,
    "?:": lambda part, test, yes, no: lambda run: yes(run) if test(run) else no(run),
    "field": _field,
    "call": _call,
    "equal": _equal,
    "narrow": _narrow,
    "look_up": partial(_keyed, containers.look_up),
    "in": partial(_applying, containers.contains),
    "size": partial(_applying, containers.size),
    "items": partial(_applying, containers.items_of),
    "respell": lambda part, value: _applying(readers.respelling(part.detail), part, value),
    "matches": lambda part, text: _applying(part.detail.finds, part, text),
    "team": partial(_keyed, views.members),
    "member_of": partial(_keyed, views.member_of),
}
