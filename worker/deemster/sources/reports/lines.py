"""What every coverage format comes down to: which lines of a file can run, and which did."""

from array import array
from collections.abc import Container, Iterable
from typing import NamedTuple

from deemster.sources.reports.checkout import Named

LAST_LINE = 2**31 - 1


class Measured(NamedTuple):
    """One record of a report. A file, and a line, may be in any number of them."""

    file: Named
    coverable: set[int]
    covered: set[int]

    def note(self, line: int, *, hit: bool) -> None:
        if 0 < line <= LAST_LINE:  # compilers give the code that they make up line 0 or -1
            self.coverable.add(line)
            if hit:
                self.covered.add(line)


class Lines:
    """A file's distinct lines, at four bytes each: a large report has millions."""

    __slots__ = ("coverable", "covered")

    def __init__(self) -> None:
        self.coverable, self.covered = array("i"), array("i")

    def merge(self, other: "Measured | Lines") -> None:
        self.coverable = array("i", {*self.coverable, *other.coverable})
        self.covered = array("i", {*self.covered, *other.covered})

    def among(self, numbers: Container[int]) -> tuple[int, int]:
        """How many of these lines are covered, and how many are coverable."""
        return _count(self.covered, numbers), _count(self.coverable, numbers)


def _count(lines: Iterable[int], numbers: Container[int]) -> int:
    return sum(line in numbers for line in lines)
