"""Decimals as requests spell them, and contexts that owe nothing to the caller's."""

import decimal
import re
from decimal import Context, Decimal

from deemster.engine.core.limits import MAX_DECIMAL_DIGITS, MAX_DECIMAL_EXPONENT
from deemster.engine.core.wording import quote

# Narrower than Decimal's syntax, which takes NaN, spaces, underscores and other scripts' digits.
UNSIGNED = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SPELLING = re.compile(f"[-+]?{UNSIGNED}")


class DecimalLimitError(ValueError):
    """A number has too many digits, or too large an exponent."""


def context(digits: int, *traps: type[decimal.DecimalException]) -> Context:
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


def decimal_of(value: object) -> Decimal | None:
    """The decimal that a JSON number or string stands for, if any. Raises `DecimalLimitError`."""
    if type(value) is int or type(value) is float:
        return Decimal(repr(value))
    return from_spelling(value) if type(value) is str and _SPELLING.fullmatch(value) else None


def from_spelling(spelling: str) -> Decimal:
    """The number in a well-formed spelling. Raises `DecimalLimitError`."""
    mantissa, _, exponent = spelling.lower().partition("e")
    digits = len(mantissa.lstrip("+-").removeprefix("0").replace(".", ""))
    if digits > MAX_DECIMAL_DIGITS:
        raise DecimalLimitError(f"found {digits} digits, wanted at most {MAX_DECIMAL_DIGITS}")
    if exponent and Decimal(exponent).copy_abs() > MAX_DECIMAL_EXPONENT:
        raise DecimalLimitError(
            f"found {quote(spelling)}, wanted an exponent within ±{MAX_DECIMAL_EXPONENT}"
        )
    return Decimal(spelling)
