"""Decimals are read exactly, added and multiplied exactly, and rounded only to be shown."""

import decimal
from decimal import Decimal

from deemster.engine.core.decimals import DecimalLimitError, context, decimal_of
from deemster.engine.core.errors import LimitError, Location

Exact = int | Decimal

EXACT = context(decimal.MAX_PREC, decimal.Inexact, decimal.FloatOperation)
"""The context of a whole evaluation. To round in it is an exception."""

_SHOWN = context(28)


def read_decimal(value: object, location: Location) -> Decimal | None:
    """The decimal that a JSON value stands for, if any. Raises `LimitError`."""
    try:
        return decimal_of(value)
    except DecimalLimitError as error:
        raise LimitError.at(location, str(error)) from None


def shown(value: Exact, divisor: Exact = 1) -> str:
    """A quotient to 28 significant digits, half-even, with no exponent and no trailing zeros."""
    with decimal.localcontext(_SHOWN):
        return f"{abs(Decimal(value) / divisor).normalize():f}"
