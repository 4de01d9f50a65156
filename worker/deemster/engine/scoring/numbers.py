"""Decimal numbers: reading, rounding and writing them. No binary fraction takes part in a score."""

from decimal import ROUND_HALF_EVEN, Decimal, DivisionByZero, Overflow

from deemster.engine.core.decimals import context, decimal_of
from deemster.engine.core.limits import MAX_SAFE_INTEGER
from deemster.engine.core.wording import describe

ZERO, ONE = Decimal(0), Decimal(1)

# Wide enough for every sum of numbers within the limits to be exact.
ARITHMETIC = context(1000, DivisionByZero, Overflow)

_FOUR_PLACES = Decimal("0.0001")


def to_decimal(value: object) -> Decimal:
    """A JSON number, or a string that holds one with more digits. Raises `ValueError`."""
    number = decimal_of(value)
    if number is None:
        raise ValueError(f"found {describe(value)}, wanted a number")
    if number.copy_abs() > MAX_SAFE_INTEGER:
        raise ValueError(f"found {describe(value)}, wanted a number within ±{MAX_SAFE_INTEGER}")
    return number


def rounded(number: Decimal) -> Decimal:
    """To four decimals, ties to even."""
    return number.quantize(_FOUR_PLACES, ROUND_HALF_EVEN)


def to_json(number: Decimal) -> float:
    return float(number) or 0.0  # never -0.0


def figure(number: Decimal) -> str:
    """A number for a sentence: `0.85`, with no exponent and no trailing zeros."""
    return f"{number.normalize():f}" if number else "0"


def interval(bounds: tuple[Decimal, Decimal]) -> str:
    return f"[{figure(bounds[0])}, {figure(bounds[1])}]"
