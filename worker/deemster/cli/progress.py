"""Progress on standard error, for work that is long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

import click

from deemster.cli.terminal import warn

T = TypeVar("T")

_BAR_WIDTH = 30
_LONG_ITEMS = 1000
_TERMINAL_QUIET_SECONDS = 0.5
_TERMINAL_SECONDS = 0.1
_LOG_SECONDS = 5.0


class Progress:
    """On a terminal it is one line that changes; in a log, a line now and then."""

    def __init__(self, label: str, total: int | None = None) -> None:
        self._on_terminal = sys.stderr.isatty()
        quiet = _TERMINAL_QUIET_SECONDS if self._on_terminal else _LOG_SECONDS
        known_to_be_long = self._on_terminal and (total or 0) >= _LONG_ITEMS
        self._due = 0.0 if known_to_be_long else time.monotonic() + quiet
        self._width = 0
        self.begin(label, total)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def begin(self, label: str, total: int | None = None) -> None:
        self._label, self._total, self._done = label, total, 0

    def advance(self, count: int = 1) -> None:
        self._done += count
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + (_TERMINAL_SECONDS if self._on_terminal else _LOG_SECONDS)
        text = f"{self._label}: {self._done:,}" + (f" of {self._total:,}" if self._total else "")
        if self._on_terminal:
            if self._total:
                filled = _BAR_WIDTH * min(self._done, self._total) // self._total
                text = f"[{'#' * filled:-<{_BAR_WIDTH}}] {text}"
            click.echo(f"\r{text.ljust(self._width)}", err=True, nl=False)
            self._width = len(text)
        else:
            click.echo(text, err=True)

    def clear(self) -> None:
        """Call it before printing anything else."""
        if self._width:
            click.echo(f"\r{' ' * self._width}\r", err=True, nl=False)
            self._width = 0

    def warn(self, text: str) -> None:
        self.clear()
        warn(text)


def with_progress(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    with Progress(label, total) as progress:
        for item in items:
            yield item
            progress.advance()
