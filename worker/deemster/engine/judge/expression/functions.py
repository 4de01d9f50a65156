"""Functions and operators on plain values, with CEL's meaning and their cost in the budget."""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

from deemster.engine.judge.expression import times
from deemster.engine.judge.expression.errors import OperationError
from deemster.engine.judge.expression.times import Duration, Timestamp
from deemster.engine.judge.expression.tree import Typed
from deemster.engine.judge.expression.values import INT_RANGE, gap_of, with_gap

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
METHODS = ("contains", "startsWith", "endsWith", "lowerAscii", "split")
GLOBALS = ("timestamp", "duration", "int", "double", "string")

_PLAIN = frozenset({"bool", "int", "double", "timestamp", "duration"})
_LOWER = bytes.maketrans(ascii_uppercase.encode(), ascii_lowercase.encode())
_INT = re.compile(r"[-+]?[0-9]{1,40}")
_DOUBLE = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


class Overload(NamedTuple):
    result: str
    apply: Callable[..., Any]
    cost: Callable[..., int] | None = None
    """For work that is not small and constant."""


def _int(value: int) -> int:
    if value not in INT_RANGE:
        raise OperationError("the result does not fit in 64 bits")
    return value


def _quotient(left: int, right: int) -> int:
    """CEL rounds toward zero, and Python downward."""
    if right == 0:
        raise OperationError("it divides by zero")
    whole = abs(left) // abs(right)
    return _int(whole if (left < 0) == (right < 0) else -whole)


def _divide_doubles(left: float, right: float) -> float:
    """In CEL, `covered / 0.0` is infinite, and so would pass any minimum."""
    if right == 0:
        raise OperationError("it divides by zero")
    return left / right


def _divide_as_cel(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _truncate(value: float) -> int:
    if not -(2.0**63) < value < 2.0**63:
        raise OperationError("the result does not fit in 64 bits")
    return int(value)


def _number(syntax: re.Pattern[str], text: str) -> str:
    if not syntax.fullmatch(text):
        raise OperationError("the text is not such a number")
    return text


def _split(text: str, separator: str) -> list[str]:
    return text.split(separator) if separator else list(text) or [""]


def _search_cost(text: str, part: str) -> int:
    return len(text) * (8 + min(len(part), 100)) // 128


def _split_cost(text: str, separator: str) -> int:
    pieces = text.count(separator)
    return 10 * pieces + len(text) // 2 + 2 * _search_cost(text, separator)


def comparison_cost(left: str, right: str) -> int:
    return min(len(left), len(right)) // 32


def _fixed(units: int) -> Callable[..., int]:
    return lambda *_: units


def _same(value: Any) -> Any:
    return value


def _later(time: Timestamp, by: Duration) -> Timestamp:
    return Timestamp(time.nanos + by.nanos)


_ON_TIMES = _fixed(10)
_TABLE: dict[str, Overload] = {
    "! bool": Overload("bool", operator.not_),
    "- int": Overload("int", lambda x: _int(-x)),
    "- double": Overload("double", operator.neg),
    "+ int int": Overload("int", lambda x, y: _int(x + y)),
    "- int int": Overload("int", lambda x, y: _int(x - y)),
    "* int int": Overload("int", lambda x, y: _int(x * y)),
    "/ int int": Overload("int", _quotient),
    "% int int": Overload("int", lambda x, y: x - y * _quotient(x, y)),
    "+ double double": Overload("double", operator.add),
    "- double double": Overload("double", operator.sub),
    "* double double": Overload("double", operator.mul),
    "/ double double": Overload("double", _divide_doubles),
    "+ string string": Overload("string", operator.add, lambda x, y: 5 + (len(x) + len(y)) // 2),
    "+ list list": Overload(
        "list",
        lambda x, y: with_gap(x + y, gap_of(x) or gap_of(y)),
        lambda x, y: 10 + 2 * (len(x) + len(y)),
    ),
    "+ timestamp duration": Overload("timestamp", _later, _ON_TIMES),
    "+ duration timestamp": Overload("timestamp", lambda x, y: _later(y, x), _ON_TIMES),
    "+ duration duration": Overload(
        "duration", lambda x, y: Duration(x.nanos + y.nanos), _ON_TIMES
    ),
    "- timestamp duration": Overload(
        "timestamp", lambda x, y: Timestamp(x.nanos - y.nanos), _ON_TIMES
    ),
    "- timestamp timestamp": Overload(
        "duration", lambda x, y: Duration(x.nanos - y.nanos), _ON_TIMES
    ),
    "- duration duration": Overload(
        "duration", lambda x, y: Duration(x.nanos - y.nanos), _ON_TIMES
    ),
    "contains string string": Overload("bool", operator.contains, _search_cost),
    "startsWith string string": Overload("bool", str.startswith, comparison_cost),
    "endsWith string string": Overload("bool", str.endswith, comparison_cost),
    "lowerAscii string": Overload(
        "string", lambda x: x.encode().translate(_LOWER).decode(), lambda x: 5 + len(x) // 2
    ),
    "split string string": Overload("list", _split, _split_cost),
    "timestamp string": Overload("timestamp", times.read_timestamp, _fixed(60)),
    "timestamp timestamp": Overload("timestamp", _same),
    "duration string": Overload("duration", times.read_duration, _fixed(80)),
    "duration duration": Overload("duration", _same),
    "int int": Overload("int", _same),
    "int double": Overload("int", _truncate),
    "int string": Overload("int", lambda x: _int(int(_number(_INT, x))), _fixed(10)),
    "double int": Overload("double", float),
    "double double": Overload("double", _same),
    "double string": Overload(
        "double", lambda x: float(_number(_DOUBLE, x)), lambda x: 10 + len(x)
    ),
    "string int": Overload("string", str, _fixed(5)),
    "string string": Overload("string", _same),
}
for _symbol, _compare in ORDERINGS.items():
    _TABLE[f"{_symbol} string string"] = Overload("bool", _compare, comparison_cost)
    for _kind in ("bool", "timestamp", "duration"):
        _TABLE[f"{_symbol} {_kind} {_kind}"] = Overload("bool", _compare)
    for _left, _right in product(("int", "double"), repeat=2):
        _TABLE[f"{_symbol} {_left} {_right}"] = Overload("bool", _compare)

CEL_DIVISION: dict[tuple[str, ...], Overload] = {
    ("double", "double"): Overload("double", _divide_as_cel)
}
"""For a divisor that is a literal: who writes `1.0 / 0.0` means infinity."""

OVERLOADS: dict[str, dict[tuple[str, ...], Overload]] = defaultdict(dict)
"""By the name of the function, and then by the kinds of its arguments."""
for _signature, _overload in _TABLE.items():
    _name, *_kinds = _signature.split()
    OVERLOADS[_name][tuple(_kinds)] = _overload


def direct_operation(part: Typed) -> Callable[..., bool] | None:
    """What the part does to its arguments, if that cannot fail and `cost_of` covers its cost."""
    if part.op == "equal":
        kinds, ops = {arg.type.kind for arg in part.args}, {arg.op for arg in part.args}
        if kinds <= _PLAIN or (kinds == {"string"} and "literal" in ops):
            return operator.eq if part.detail else operator.ne
    elif part.op == "call" and not any(arg.type.is_dynamic for arg in part.args):
        overloads: dict[tuple[str, ...], Overload] = part.detail
        (overload,) = overloads.values()
        is_bounded = overload.cost is comparison_cost and part.args[1].op == "literal"
        if overload.result == "bool" and (overload.cost is None or is_bounded):
            return overload.apply
    return None
