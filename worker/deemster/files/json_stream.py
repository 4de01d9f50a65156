"""Other tools' JSON: read as a stream, and checked only where we use it."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Self

import ijson
from pydantic import BaseModel, Field, ValidationError

from deemster.engine.core.errors import Location, summarise
from deemster.engine.core.limits import MAX_DEPTH
from deemster.engine.core.validation import problems
from deemster.files.reading import SourceError
from deemster.files.text_stream import read_chunks, split_lines

_OPENING = ("start_map", "start_array")
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1, "null": 0}
_DEEPEST = 4 * MAX_DEPTH
_PIECE_LENGTH = 32 * 1024  # fewer events at a time are a fifth quicker to read
_FAULTS = (ijson.JSONError, UnicodeDecodeError, OverflowError)

Whole = Annotated[int, Field(gt=-(2**53), lt=2**53)]
"""A number that a request can carry."""
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Record(BaseModel):
    """Unknown fields are dropped."""

    @classmethod
    def read(cls, value: object, path: str, location: Location, what: str) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            raise misshapen(error, path, location, what) from None


def misshapen(error: ValidationError, path: str, location: Location, what: str) -> SourceError:
    return SourceError(path, f"is not {what}: {summarise(problems(error, location))}")


class Cursor:
    """Stands at the start of a value, which must be taken, skipped or entered before the next."""

    def __init__(self, path: str, events: Iterator[tuple[str, Any]]) -> None:
        self._path = path
        self._events = events
        self._event, self._value = "", None

    @property
    def at_object(self) -> bool:
        return self._event == "start_map"

    @property
    def at_list(self) -> bool:
        return self._event == "start_array"

    @property
    def at_null(self) -> bool:
        return self._event == "null"

    def fields(self) -> Iterator[str]:
        """Enter an object, and stand at the value of each key in turn."""
        for event, key in self._events:
            if event == "end_map":
                return
            self._event, self._value = next(self._events)
            yield key

    def items(self) -> Iterator[int]:
        """Enter a list, or the file itself, which may hold one value after another."""
        for index, (event, value) in enumerate(self._events):
            if event == "end_array":
                return
            self._event, self._value = event, value
            yield index

    def take(self, only: Container[str] | None = None) -> Any:
        """The whole value, less the fields that are null.

        With `only`, an object's other fields may be left out too.
        """
        return self._container(self._event, 0, only) if self._event in _OPENING else self._value

    def skip(self) -> None:
        if self._event in _OPENING:
            self._skip_container()

    def _skip_container(self) -> None:
        depth = 1
        for event, value in self._events:
            if value is None:
                depth += _DEPTH_CHANGE[event]
                if not depth:
                    return

    def _container(self, opening: str, depth: int, only: Container[str] | None = None) -> Any:
        """It takes the events itself, because `fields` and `items` cost a call for each."""
        if depth >= _DEEPEST:
            raise SourceError(self._path, f"is nested deeper than {_DEEPEST} levels")
        events = self._events
        if opening == "start_array":
            items = []
            for event, value in events:
                if event == "end_array":
                    break
                items.append(self._container(event, depth + 1) if event in _OPENING else value)
            return items
        fields = {}
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            if value is not None:
                fields[key] = value
            elif event == "null":
                continue
            elif only is None or key in only:
                fields[key] = self._container(event, depth + 1)
            else:
                self._skip_container()
        return fields


@contextmanager
def open_json(path: str, chunks: Iterator[str] | None = None) -> Iterator[Cursor]:
    """`chunks` is the file's text, if the caller has opened it already."""
    try:
        yield Cursor(path, _events(chunks or read_chunks(path)))
    except _FAULTS as error:
        cause = "is cut short" if _is_early_end(error) else "is not valid JSON"
        raise SourceError(path, cause, _line_of_fault(path)) from None


def _events(chunks: Iterator[str]) -> Iterator[tuple[str, Any]]:
    return chain.from_iterable(_event_lists(chunks))


def _event_lists(chunks: Iterator[str]) -> Iterator[list[tuple[str, Any]]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    for chunk in chunks:
        for start in range(0, len(chunk), _PIECE_LENGTH):
            parser.send(chunk[start : start + _PIECE_LENGTH].encode())
            yield events
            events.clear()
    parser.close()
    yield events


def _is_early_end(error: Exception) -> bool:
    return "premature EOF" in str(error) or "Incomplete JSON" in str(error)


def _line_of_fault(path: str) -> int | None:
    """The parser counts no lines, so it is fed the file again, one line at a time."""
    if not Path(path).is_file():
        return None
    fed = 0

    def lines() -> Iterator[str]:
        nonlocal fed
        for line in split_lines(read_chunks(path)):
            fed += 1
            yield f"{line}\n"

    try:
        for _ in _events(lines()):
            pass
    except _FAULTS:
        return fed
    return None
