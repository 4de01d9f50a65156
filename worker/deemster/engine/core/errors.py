"""Faults of the sender. Any other exception that leaves the engine is the engine's own fault."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from typing_extensions import TypedDict

Location = Sequence[str | int]
"""The keys and indexes that lead to a value."""


class Problem(TypedDict):
    """One mistake in a request, and where it is."""

    path: str
    message: str


def dotted(location: Location) -> str:
    """Spell a location the way messages do: `changes.files[3].path`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")


def problem(location: Location, message: str) -> Problem:
    return {"path": dotted(location), "message": message}


def summarise(problems: Sequence[Problem]) -> str:
    """The first problem in full, and how many follow it."""
    first, more = problems[0], len(problems) - 1
    place = f"{first['path']}: " if first["path"] else ""
    return place + first["message"] + (f" (and {more} more)" if more else "")


class RequestError(Exception):
    """The request cannot be evaluated. `code` and `errors` are those of its rejection."""

    code: ClassVar[str] = "invalid_request"

    def __init__(self, errors: Iterable[Problem]) -> None:
        self.errors = list(errors)
        super().__init__(self.errors)

    @classmethod
    def at(cls, location: Location, message: str) -> "RequestError":
        return cls([problem(location, message)])

    def __str__(self) -> str:
        return summarise(self.errors)


class JsonError(RequestError):
    """The payload is not a JSON object."""

    code = "invalid_json"


class LimitError(RequestError):
    """The request is beyond one of the limits."""

    code = "limit_exceeded"
