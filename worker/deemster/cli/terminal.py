"""Writing for a terminal, where a user's text must not be able to act."""

from collections.abc import Iterable, Sequence

import click

_JOINERS = "\u200c\u200d"  # invisible, but part of ordinary words in Persian and Indic scripts
_COLOURS = {
    "green": ("PASS", "OK"),
    "yellow": ("WARN", "UNKNOWN"),
    "red": ("BLOCK", "FAIL", "ERROR", "REJECTED"),
}


def printable(text: object) -> str:
    """The text on one line, with escape sequences and direction marks spelt out."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in text)


def badge(word: str, width: int = 0) -> str:
    """A verdict in its colour, padded to `width`."""
    colour = next((name for name, words in _COLOURS.items() if word in words), None)
    return click.style(word, fg=colour, bold=True) + " " * (width - len(word))


def dim(text: str) -> str:
    return click.style(text, dim=True)


def warn(text: str) -> None:
    click.echo(f"Warning: {printable(text)}", err=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns under a header, with whole numbers to the right."""
    listed = list(rows)
    cells = [[f"{c:,}" if isinstance(c, int) else printable(c) for c in row] for row in listed]
    columns = range(len(header))
    widths = [max(len(row[column]) for row in [header, *cells]) for column in columns]
    numeric = [any(isinstance(row[column], int) for row in listed) for column in columns]

    def line(row: Sequence[str]) -> str:
        padded = (
            row[c].rjust(widths[c]) if numeric[c] else row[c].ljust(widths[c]) for c in columns
        )
        return "  ".join(padded).rstrip()

    return "\n".join([dim(line(header)), *map(line, cells)])
