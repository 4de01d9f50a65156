"""Decimal numbers: reading, rounding and writing them. No binary fraction takes part in a score."""

import re
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    DivisionByZero,
    InvalidOperation,
    Overflow,
)

from deemster.engine.core.limits import MAX_DECIMAL_DIGITS, MAX_DECIMAL_EXPONENT, MAX_SAFE_INTEGER
from deemster.engine.core.wording import describe

ZERO, ONE = Decimal(0), Decimal(1)

# Wide enough for every sum of numbers within the limits to be exact. All settings are given,
# because one that is left out comes from the host program's `DefaultContext`.
ARITHMETIC = Context(
    prec=1000,
    rounding=ROUND_HALF_EVEN,
    Emin=MIN_EMIN,
    Emax=MAX_EMAX,
    capitals=1,
    clamp=0,
    flags=[],
    traps=[DivisionByZero, InvalidOperation, Overflow],
)

UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SPELLING = re.compile(f"[-+]?{UNSIGNED}")
_FOUR_PLACES = Decimal("0.0001")


class DecimalLimitError(ValueError):
    """A number has too many digits, or too large an exponent."""


def to_decimal(value: object) -> Decimal:
    """A JSON number, or a string that holds one with more digits. Raises `ValueError`."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(repr(value))
    if not (isinstance(value, str) and _SPELLING.fullmatch(value)):
        raise ValueError(f"found {describe(value)}, wanted a number")
    number = from_spelling(value)
    if number.copy_abs() > MAX_SAFE_INTEGER:
        raise ValueError(f"found {describe(value)}, wanted a number within ±{MAX_SAFE_INTEGER}")
    return number


def from_spelling(spelling: str) -> Decimal:
    """The number in a well-formed spelling. Raises `DecimalLimitError`."""
    mantissa, _, exponent = spelling.lower().partition("e")
    digits = len(mantissa.lstrip("+-").removeprefix("0").replace(".", ""))
    if digits > MAX_DECIMAL_DIGITS:
        raise DecimalLimitError(f"found {digits} digits, wanted at most {MAX_DECIMAL_DIGITS}")
    if Decimal(exponent or 0).copy_abs() > MAX_DECIMAL_EXPONENT:
        raise DecimalLimitError(
            f"found {describe(spelling)}, wanted an exponent within ±{MAX_DECIMAL_EXPONENT}"
        )
    return Decimal(spelling)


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
