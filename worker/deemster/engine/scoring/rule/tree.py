"""A parsed rule, and its value. A run of operators is one node, so depth comes only of nesting."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

Value = bool | Decimal | tuple[Decimal, Decimal]
Values = Mapping[str, Value]

COMPARISONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_ARITHMETIC: Mapping[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


class RuleError(Exception):
    """The message completes "The acceptance rule …"."""


class Node(Protocol):
    def value(self, symbols: Values) -> Value: ...


Steps = list[tuple[str, Node]]
"""Operators, each with the operand on its right."""


@dataclass(frozen=True)
class Constant:
    constant: Value

    def value(self, symbols: Values) -> Value:
        return self.constant


@dataclass(frozen=True)
class Symbol:
    name: str

    def value(self, symbols: Values) -> Value:
        return symbols[self.name]


@dataclass(frozen=True)
class Pair:
    low: Node
    high: Node

    def value(self, symbols: Values) -> Value:
        return _number(self.low.value(symbols)), _number(self.high.value(symbols))


@dataclass(frozen=True)
class InRange:
    subject: Node
    bounds: Node

    def value(self, symbols: Values) -> Value:
        subject, bounds = _number(self.subject.value(symbols)), self.bounds.value(symbols)
        if not isinstance(bounds, tuple):
            raise RuleError("is malformed: in_range wants a pair as its second argument")
        return bounds[0] <= subject <= bounds[1]


@dataclass(frozen=True)
class Not:
    operand: Node

    def value(self, symbols: Values) -> Value:
        return not self.operand.value(symbols)


@dataclass(frozen=True)
class Logic:
    """A run of `and`, or a run of `or`. It gives the operand that decides it."""

    first: Node
    steps: Steps

    def value(self, symbols: Values) -> Value:
        result = self.first.value(symbols)
        for word, operand in self.steps:
            if bool(result) == (word == "or"):
                break
            result = operand.value(symbols)
        return result


@dataclass(frozen=True)
class Comparison:
    first: Node
    steps: Steps

    def value(self, symbols: Values) -> Value:
        left = self.first.value(symbols)
        for sign, operand in self.steps:
            right = operand.value(symbols)
            if sign not in ("==", "!=") and isinstance(left, tuple) != isinstance(right, tuple):
                raise RuleError(f'is malformed: "{sign}" cannot compare a pair with a number')
            if not COMPARISONS[sign](left, right):
                return False
            left = right
        return True


@dataclass(frozen=True)
class Arithmetic:
    first: Node
    steps: Steps

    def value(self, symbols: Values) -> Value:
        result = _number(self.first.value(symbols))
        for sign, operand in self.steps:
            right = _number(operand.value(symbols))
            if sign == "/" and right == 0:
                raise RuleError("has a division by zero")
            result = _ARITHMETIC[sign](result, right)
        return result


def _number(value: Value) -> Decimal:
    if isinstance(value, tuple):
        raise RuleError("is malformed: it has a pair where a number is wanted")
    return Decimal(value)
