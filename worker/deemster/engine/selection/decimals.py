"""Decimals are read exactly, added and multiplied exactly, and rounded only to be shown."""

import decimal
import re
from decimal import Context, Decimal

from deemster.engine.core.errors import LimitError, Location
from deemster.engine.core.limits import MAX_DECIMAL_DIGITS, MAX_DECIMAL_EXPONENT
from deemster.engine.core.wording import quote

Exact = int | Decimal

# Narrower than Decimal's syntax, which takes NaN, spaces, underscores and other scripts' digits.
_SYNTAX = re.compile(r"[-+]?(?=\.?\d)0?(\d*)(?:\.(\d*))?(?:[eE][-+]?(\d+))?", re.ASCII)


def _context(digits: int, *traps: type[decimal.DecimalException]) -> Context:
    """Every field is given, because the rest would come from the mutable `DefaultContext`."""
    return Context(
        prec=digits,
        rounding=decimal.ROUND_HALF_EVEN,
        Emin=decimal.MIN_EMIN,
        Emax=decimal.MAX_EMAX,
        capitals=1,
        clamp=0,
        flags=[],
        traps=[decimal.InvalidOperation, *traps],
    )


EXACT = _context(decimal.MAX_PREC, decimal.Inexact, decimal.FloatOperation)
"""The context of a whole evaluation. To round in it is an exception."""

_SHOWN = _context(28)


def read_decimal(value: object, location: Location) -> Decimal | None:
    """The decimal that a JSON value stands for, if any. Raises `LimitError`."""
    if type(value) is int or type(value) is float:
        return Decimal(repr(value))
    if type(value) is not str or not (match := _SYNTAX.fullmatch(value)):
        return None
    whole, fraction, exponent = match.groups("")
    if (digits := len(whole) + len(fraction)) > MAX_DECIMAL_DIGITS:
        raise LimitError.at(location, f"found {digits} digits, wanted at most {MAX_DECIMAL_DIGITS}")
    if exponent and Decimal(exponent) > MAX_DECIMAL_EXPONENT:
        raise LimitError.at(
            location, f"found {quote(value)}, wanted an exponent within ±{MAX_DECIMAL_EXPONENT}"
        )
    return Decimal(value)


def shown(value: Exact, divisor: Exact = 1) -> str:
    """A quotient to 28 significant digits, half-even, with no exponent and no trailing zeros."""
    with decimal.localcontext(_SHOWN):
        return f"{abs(Decimal(value) / divisor).normalize():f}"
