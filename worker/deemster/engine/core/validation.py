"""Pydantic's errors in our own words: what was found, and what was wanted.

These sentences end up in results, so they must not change with pydantic's version.
"""

from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from deemster.engine.core.errors import Location, Problem, RequestError, problem
from deemster.engine.core.wording import describe

T = TypeVar("T")

# Stopping at the first bad item keeps a million mistakes from costing a million error objects.
Items = Annotated[list[T], Field(fail_fast=True)]

_MOST_PROBLEMS = 20
_WANTED = {
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "string_type": "text",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "literal_error": "{expected}",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "too_short": "{min_length} or more items",
    "too_long": "at most {max_length} items",
    "string_too_short": "{min_length} or more characters",
    "string_too_long": "at most {max_length} characters",
}


def validate(shape: TypeAdapter[T], value: object, location: Location = ()) -> T:
    """The value as `shape` reads it. Raises `RequestError`, with paths below `location`."""
    try:
        return shape.validate_python(value)
    except ValidationError as error:
        raise RequestError(problems(error, location)) from None


def problems(error: ValidationError, location: Location = ()) -> list[Problem]:
    details = error.errors(include_url=False)[:_MOST_PROBLEMS]
    return [problem((*location, *detail["loc"]), explain(detail)) for detail in details]


def explain(detail: ErrorDetails) -> str:
    context = detail.get("ctx", {})
    match detail["type"]:
        case "missing":
            return "is required, and was not found"
        case "extra_forbidden":
            return "is not known"
        case "value_error":
            return str(context["error"])
    wanted = _WANTED.get(detail["type"], "a value of another form").format_map(context)
    return f"found {describe(detail['input'])}, wanted {wanted}"
