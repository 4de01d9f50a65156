"""Many paths against many patterns, in one pass over each path and with no backtracking."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import re2

# RE2 refuses a set beyond its memory budget, so patterns go in sets of a size that always fits.
_SET_CHARACTERS = 32 * 1024
_SET_MEMORY = 8 * 1024 * 1024
_RUN = 32
# Line ends for the sieve's anchors, around a byte that is not UTF-8, which no wildcard can cross.
_SEPARATOR = b"\n\xff\n"


def unite(expressions: Iterable[str]) -> tuple[str, ...]:
    """As few expressions as match what any of these does: a path then costs one hit, not many."""
    return tuple("|".join(members) for members in _in_sets(dict.fromkeys(expressions)))


class PathMatcher:
    """Matches normalised paths against expressions from `globs.translate` or `unite`."""

    def __init__(self, expressions: Iterable[str]) -> None:
        self._sets = list(_in_sets(dict.fromkeys(expressions)))

    def match(self, paths: Sequence[str]) -> Mapping[str, Sequence[int]]:
        """For each expression that matches anything, the positions of its paths, ascending."""
        encoded = list(map(str.encode, paths))
        positions: dict[str, array[int]] = defaultdict(_no_positions)
        for expressions in self._sets:
            sieve, automaton = _compile(expressions)
            # A call costs more than the bytes of a path, so whole runs are ruled out at once.
            for start in range(0, len(encoded), _RUN):
                run = encoded[start : start + _RUN]
                if sieve.Match(_SEPARATOR.join(run)):
                    for position, hits in enumerate(map(automaton.Match, run), start):
                        for hit in hits or ():
                            positions[expressions[hit]].append(position)
        return positions


def _no_positions() -> "array[int]":
    return array("I")


def _in_sets(expressions: Iterable[str]) -> Iterator[tuple[str, ...]]:
    members: list[str] = []
    size = 0
    for expression in expressions:
        if members and size + len(expression) > _SET_CHARACTERS:
            yield tuple(members)
            members, size = [], 0
        members.append(expression)
        size += len(expression)
    if members:
        yield tuple(members)


@lru_cache(maxsize=16)
def _compile(expressions: tuple[str, ...]) -> tuple[Any, Any]:
    """A sieve that finds any match in a run of paths, and a set that tells which match one path."""
    options = re2.Options()
    options.max_mem = _SET_MEMORY
    options.log_errors = False
    sieve, automaton = re2.Set.SearchSet(options), re2.Set.FullMatchSet(options)
    sieve.Add(f"(?m:^)(?:{'|'.join(expressions)})(?m:$)")
    for expression in expressions:
        automaton.Add(expression)
    sieve.Compile()
    automaton.Compile()
    return sieve, automaton
