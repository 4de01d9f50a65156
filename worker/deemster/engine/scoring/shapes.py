"""What the shapes of banks and thresholds are made of."""

from decimal import Decimal
from typing import Annotated, TypeVar

from pydantic import Field, PlainValidator, TypeAdapter, ValidationError

from deemster.engine.core.decimals import DecimalLimitError
from deemster.engine.core.errors import LimitError, Location, RequestError
from deemster.engine.core.validation import problems
from deemster.engine.scoring.numbers import to_decimal

T = TypeVar("T")

Number = Annotated[Decimal, PlainValidator(to_decimal, json_schema_input_type=float | str)]
ByName = Annotated[dict[str, T], Field(fail_fast=True)]


def read(shape: TypeAdapter[T], value: object, location: Location) -> T:
    """The value as `shape` reads it. Raises `RequestError`, or `LimitError` for a long number."""
    try:
        return shape.validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0].get("ctx", {}).get("error")
        fault = LimitError if isinstance(cause, DecimalLimitError) else RequestError
        raise fault(problems(error, location)) from None
