"""Many paths against many patterns, in one pass over each path and with no backtracking."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import re2

# RE2 refuses a set beyond its memory budget, so patterns go in sets of a size that always fits.
_SET_CHARACTERS = 32 * 1024
_SET_MEMORY = 8 * 1024 * 1024


class PathMatcher:
    """Matches normalised paths against expressions from `globs.translate`."""

    def __init__(self, expressions: Iterable[str]) -> None:
        self._sets = list(_in_sets(dict.fromkeys(expressions)))

    def match(self, paths: Sequence[str]) -> dict[str, list[int]]:
        """For each expression that matches anything, the positions of its paths, ascending."""
        encoded = list(map(str.encode, paths))
        positions: dict[str, list[int]] = {}
        for expressions in self._sets:
            for position, hits in enumerate(map(_compile(expressions).Match, encoded)):
                if hits:
                    for hit in hits:
                        positions.setdefault(expressions[hit], []).append(position)
        return positions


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


@lru_cache(maxsize=32)
def _compile(expressions: tuple[str, ...]) -> Any:
    options = re2.Options()
    options.max_mem = _SET_MEMORY
    automaton = re2.Set.FullMatchSet(options)
    for expression in expressions:
        automaton.Add(expression)
    automaton.Compile()
    return automaton
