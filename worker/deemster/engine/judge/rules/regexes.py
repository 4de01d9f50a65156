"""Regular expressions, on RE2: the time to search a text is linear in its length.

A search is charged for the worst that its texts could cost. So that a large change stays within
the budget, the texts that cannot match are ruled out first, by searches that are always cheap.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import re2

from deemster.engine.core.automata import Automaton, hits_by_member, literals_cost, options
from deemster.engine.core.budget import Budget
from deemster.engine.core.limits import MAX_REGEX_INSTRUCTIONS, MAX_WORK
from deemster.engine.core.wording import quote
from deemster.engine.judge.rules.compilation import Compilation
from deemster.engine.judge.rules.regex_shape import (
    analysis_cost,
    compilation_cost,
    longest_literal,
    shape_of,
)

_UNITS_PER_INSTRUCTION = MAX_WORK // MAX_REGEX_INSTRUCTIONS
# About how far RE2 gets with an expression before it finds it too large.
_OVERSIZE_INSTRUCTIONS = 700_000
# The prefilter's memory is fixed, and beyond these sizes its states may not fit.
_FILTER_INSTRUCTIONS = 8000
_FILTER_CHARACTERS = 2000
_FILTER_LITERAL = 200
_CHEAP_SEARCH_UNITS = 10_000
_ANY_NUMBER = 2**30


class Regex(NamedTuple):
    """An expression that RE2 takes. It is compiled anew to run, so a million take little memory."""

    source: str
    at_worst: Automaton
    """For when nothing is known of its shape."""
    compilation_units: int
    analysis_units: int
    can_filter: bool
    """Whether RE2's prefilter is sure to be cheap for it."""

    def analysed(self, budget: Budget) -> Automaton:
        """With estimates from its shape, which are worth working out only for a long search."""
        budget.spend(self.analysis_units)
        if (shape := shape_of(self.source)) is None:
            return self.at_worst
        instructions = self.at_worst.instructions
        return Automaton(self.source, instructions, shape.width, shape.states, shape.branches)


def _regex(source: str, instructions: int, compilation_units: int, can_filter: bool) -> Regex:
    at_worst = Automaton(source, instructions, instructions, _ANY_NUMBER, 256)
    return Regex(source, at_worst, compilation_units, analysis_cost(source), can_filter)


def read_regex(source: str, compilation: Compilation) -> Regex:
    """Raises `ValueError`, with RE2's reason, for an expression that it cannot take."""
    budget = compilation.budget
    budget.spend(len(source))
    budget.spend(units := compilation_cost(source))
    try:
        instructions = re2.compile(source, options()).programsize
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        if "too large" in reason:
            budget.spend(_UNITS_PER_INSTRUCTION * _OVERSIZE_INSTRUCTIONS)
        raise ValueError(f"RE2 cannot take {quote(source)}: {quote(reason)}") from None
    if instructions > _FILTER_INSTRUCTIONS:
        re2.purge()  # its own cache would keep 128 programs, however large
    budget.spend(_UNITS_PER_INSTRUCTION * instructions)
    # `programsize` leaves out a literal prefix, which a set has to compile too.
    prefix = len(source.encode()) if instructions < len(source) else 0
    instructions += prefix
    can_filter = instructions <= _FILTER_INSTRUCTIONS and longest_literal(source) <= _FILTER_LITERAL
    return _regex(source, instructions, units, can_filter)


def first_matches(
    regexes: Sequence[Regex], texts: Sequence[bytes], budget: Budget
) -> dict[int, Regex]:
    """For the position of each text in which any is found, the first such expression."""
    budget.spend(len(texts) // 2)
    found: dict[int, Regex] = {}
    for regex, candidates in _candidates(regexes, texts, budget):
        if candidates:
            for position in _search(regex, texts, candidates, budget):
                found.setdefault(position, regex)
    return found


def _candidates(
    regexes: Sequence[Regex], texts: Sequence[bytes], budget: Budget
) -> Iterator[tuple[Regex, Sequence[int]]]:
    """Each expression, with the texts that have the literals that it needs."""
    everywhere, size = range(len(texts)), sum(map(len, texts))
    for members, instructions in _in_groups(regexes):
        first = members[0]
        if not first.can_filter or (
            len(members) == 1 and first.at_worst.cost(len(texts), size) <= _CHEAP_SEARCH_UNITS
        ):
            yield first, everywhere
            continue
        budget.spend(sum(regex.compilation_units + 300 for regex in members) + 10 * instructions)
        budget.spend(literals_cost(instructions // 4, len(texts), size))
        literals = _literal_filter(members)
        containing = hits_by_member(literals.match, texts, budget, 15 + len(literals.unfiltered))
        for member, regex in enumerate(members):
            yield regex, everywhere if member in literals.unfiltered else containing.get(member, ())


def _search(
    regex: Regex, texts: Sequence[bytes], among: Sequence[int], budget: Budget
) -> Sequence[int]:
    budget.spend(regex.compilation_units + len(among))
    automaton = regex.at_worst
    size = sum(len(texts[position]) for position in among)
    if automaton.cost(len(among), size) > max(_CHEAP_SEARCH_UNITS, regex.analysis_units):
        automaton = regex.analysed(budget)
        if (shape := shape_of(regex.source)) and shape.run:
            run = _regex(shape.run, automaton.instructions, 0, can_filter=False).analysed(budget)
            if 2 * run.cost(len(among), size) < automaton.cost(len(among), size):
                among = run.search(texts, among, budget)
    return automaton.search(texts, among, budget)


def _in_groups(regexes: Iterable[Regex]) -> Iterator[tuple[tuple[Regex, ...], int]]:
    """In order, with their instructions. One that cannot be filtered is a group of its own."""
    members: list[Regex] = []
    size = characters = 0
    for regex in regexes:
        if members and not (
            members[0].can_filter
            and regex.can_filter
            and size + regex.at_worst.instructions <= _FILTER_INSTRUCTIONS
            and characters + len(regex.source) <= _FILTER_CHARACTERS
        ):
            yield tuple(members), size
            members, size, characters = [], 0, 0
        members.append(regex)
        size += regex.at_worst.instructions
        characters += len(regex.source)
    if members:
        yield tuple(members), size


class _LiteralFilter:
    """RE2's own prefilter: which expressions have all their required literals in a text."""

    def __init__(self, members: Sequence[Regex]) -> None:
        self._filter: Any = re2.Filter()
        for regex in members:
            self._filter.Add(regex.source, options())
        self._filter.Compile()
        self.unfiltered = frozenset(self._filter.Match(b"", potential=True) or ())
        """Those that require no literal."""

    def match(self, text: bytes) -> Sequence[int]:
        members = self._filter.Match(text, True) or ()
        if len(members) == len(self.unfiltered):
            return ()
        return [member for member in members if member not in self.unfiltered]


_literal_filter = lru_cache(maxsize=32)(_LiteralFilter)
