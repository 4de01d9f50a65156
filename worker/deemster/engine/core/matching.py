"""Many paths against many patterns, in time linear in the paths and the patterns.

One automaton for all the patterns would need a state for each combination that a path can begin to
match. So one pass finds the patterns' literal parts. That decides most patterns, and any other is
tried alone, on the paths that contain its rarest literal. Most gates have only a few literals, and
those are found sooner one by one, when they are asked for.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import re2

from deemster.engine.core.automata import (
    SEPARATOR,
    Automaton,
    hits_by_member,
    literals_cost,
    options,
)
from deemster.engine.core.budget import Budget
from deemster.engine.core.globs import Outline, outline

# Literals are searched for in START + path + SEPARATOR, where every name follows a slash.
_START = SEPARATOR + b"/"
_BETWEEN = b"\xfe"  # not UTF-8 either
_JOINT = SEPARATOR + _BETWEEN + _START
_ENDINGS = {"path": SEPARATOR, "name": b"[/\xff]", "more": b"[^\xff]", "any": b""}
_LONGEST_LITERAL = 64
_FEW_LITERALS = 32
_FEW_BYTES = 8 * 1024 * 1024  # of all their passes over the paths together
_SET_CHARACTERS = 32 * 1024
_SMALL_SET_CHARACTERS = 2 * 1024
_SET_MEMORY = 64 * 1024 * 1024


_Containing = Callable[[bytes], Sequence[int]]
"""From a literal to the positions of the paths that contain it, ascending."""


class _Plan(NamedTuple):
    literals: list[bytes]
    """Expressions of which a matching path contains every one."""
    automaton: Automaton | None
    """None if the one literal decides."""


class PathMatcher:
    """Matches normalised paths against expressions from `globs.translate`."""

    def __init__(self, expressions: Iterable[str]) -> None:
        self._plans = {expression: _plan(expression) for expression in dict.fromkeys(expressions)}
        literals = {literal for plan in self._plans.values() for literal in plan.literals}
        self._literals = len(literals)
        self._sets = list(_in_sets(sorted(literals)))

    def match(
        self, paths: Sequence[str], budget: Budget | None = None
    ) -> Mapping[str, Sequence[int]]:
        """For each expression, the positions of the paths that it matches, ascending.

        An expression is worked out, and charged for, when it is first looked up. Without a
        `budget` there is no limit.
        """
        budget = budget or Budget.unlimited()
        joined = _joined(paths)
        size = len(joined) - len(paths)
        for _, characters in self._sets:
            budget.spend(literals_cost(characters, len(paths), size))
        if paths and self._literals <= _FEW_LITERALS and self._literals * size <= _FEW_BYTES:
            return _Matches(self._plans, paths, _one_by_one(joined, budget), budget)
        encoded = list(map(str.encode, paths))
        return _Matches(self._plans, paths, self._all_at_once(encoded, budget), budget)

    def _all_at_once(self, paths: Sequence[bytes], budget: Budget) -> _Containing:
        found = {}
        for literals, characters in self._sets:
            compile_ = _compile_small if characters <= _SMALL_SET_CHARACTERS else _compile_large
            hits = hits_by_member(compile_(literals).Match, paths, budget, start_mark=_START)
            for member, positions in hits.items():
                found[literals[member]] = positions
        return lambda literal: found.get(literal, ())


def _joined(paths: Sequence[str]) -> bytes:
    """Each path between its marks."""
    if "".join(paths).isascii():  # then Latin-1 gives the same bytes, in one call
        return _START + _JOINT.decode("latin-1").join(paths).encode("latin-1") + SEPARATOR
    return _START + _JOINT.join(map(str.encode, paths)) + SEPARATOR


def _one_by_one(joined: bytes, budget: Budget) -> _Containing:
    """`re` cannot backtrack on a literal, and a call costs far less than one to RE2."""
    found: dict[bytes, Sequence[int]] = {}

    def containing(literal: bytes) -> Sequence[int]:
        if literal not in found:
            found[literal] = ()
            if before_each := _splitter(literal)(joined)[:-1]:
                budget.spend(2 * len(before_each))
                found[literal] = list(accumulate(map(bytes.count, before_each, repeat(_BETWEEN))))
        return found[literal]

    return containing


@lru_cache(maxsize=256)
def _splitter(literal: bytes) -> Callable[[bytes], list[bytes]]:
    """A match takes the rest of its path with it, so that no path is found twice."""
    return re.compile(literal + b"[^%b]*+" % _BETWEEN).split


class _Matches(Mapping[str, Sequence[int]]):
    __slots__ = ("_budget", "_containing", "_encoded", "_found", "_paths", "_plans")

    def __init__(
        self,
        plans: Mapping[str, _Plan],
        paths: Sequence[str],
        containing: _Containing,
        budget: Budget,
    ) -> None:
        self._plans, self._paths, self._containing, self._budget = plans, paths, containing, budget
        self._found: dict[str, Sequence[int]] = {}
        self._encoded: list[bytes] = []

    def __getitem__(self, expression: str) -> Sequence[int]:
        literals, automaton = self._plans[expression]
        if automaton is None:
            return self._containing(literals[0])
        if expression not in self._found:
            self._found[expression] = self._search(literals, automaton)
        return self._found[expression]

    def __iter__(self) -> Iterator[str]:
        return iter(self._plans)

    def __len__(self) -> int:
        return len(self._plans)

    def _search(self, literals: list[bytes], automaton: Automaton) -> Sequence[int]:
        candidates = min(map(self._containing, literals), key=len, default=range(len(self._paths)))
        if not candidates:
            return ()
        self._encoded = self._encoded or list(map(str.encode, self._paths))
        return automaton.search(self._encoded, candidates, self._budget)


def _plan(expression: str) -> _Plan:
    shape = outline(expression)
    parts = [part.encode() for part in shape.literals]
    parts[0] = {"path": _START, "name": b"/", "any": b""}[shape.start] + parts[0]
    # A long literal is cut, since a state costs more the longer the literals are.
    pieces = [
        re2.escape(part[max(0, end - _LONGEST_LITERAL) : end])
        for part in parts
        for end in range(len(part) % _LONGEST_LITERAL, len(part) + 1, _LONGEST_LITERAL)
    ]
    pieces[-1] += _ENDINGS[shape.end]
    literals = [piece for piece in pieces if piece]
    if len(parts) == len(literals) == 1:
        return _Plan(literals, None)
    in_every_path = (re2.escape(b"/"), re2.escape(_START), *_ENDINGS.values())
    return _Plan(
        [literal for literal in literals if literal not in in_every_path],
        automaton_of(expression, shape),
    )


def automaton_of(expression: str, shape: Outline) -> Automaton:
    """For a path pattern, its outline gives far closer estimates than its expression does."""
    width = sum(len(part.encode()) + 3 for part in shape.literals) + 6
    instructions = len(expression) + 12 * len(shape.literals)
    states = width << min(shape.choices, 20)
    branches = min(len(set(expression)) + 10, 256)
    return Automaton(f"^(?:{expression})$", instructions, width, states, branches)


def _in_sets(literals: Iterable[bytes]) -> Iterator[tuple[tuple[bytes, ...], int]]:
    """Sets of a size that RE2 always has room for, each with its number of characters."""
    members: list[bytes] = []
    size = 0
    for literal in literals:
        if size + len(literal) > _SET_CHARACTERS:
            yield tuple(members), size
            members, size = [], 0
        members.append(literal)
        size += len(literal)
    if members:
        yield tuple(members), size


def _compile(literals: tuple[bytes, ...]) -> Any:
    chosen = options()
    chosen.encoding = re2.Options.Encoding.LATIN1
    chosen.max_mem = _SET_MEMORY
    automaton = re2.Set.SearchSet(chosen)
    for literal in literals:
        automaton.Add(literal)
    automaton.Compile()
    return automaton


_compile_small = lru_cache(maxsize=32)(_compile)
_compile_large = lru_cache(maxsize=4)(_compile)
