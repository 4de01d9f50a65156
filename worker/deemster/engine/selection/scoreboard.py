"""Weighted sums. All have the same divisor, so they compare without a division."""

import heapq
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import compress
from typing import NamedTuple

from deemster.engine.selection.candidates import Table
from deemster.engine.selection.decimals import Exact
from deemster.engine.selection.scores import UNITS

# Turning a long integer into a decimal is slow, and a column of decimals would do it per score.
_LONGEST_INTEGER_WEIGHT = 40


class Standing(NamedTuple):
    candidate: str
    total: Exact


class Scoreboard:
    """A candidate's score is its total over `divisor`. Use it in the `EXACT` context."""

    def __init__(self, table: Table, weights: Mapping[str, Decimal]) -> None:
        self._table = table
        self._totals: list[Exact] = [0] * len(table.ids)
        self.divisor: Exact = 0
        self.weights = _whole(weights)
        for key, weight in self.weights.items():
            self._add(key, weight)

    def drop(self, keys: Iterable[str]) -> None:
        """Nothing was rounded, so to subtract a term is the same as to add up all the others."""
        for key in keys:
            self._add(key, -self.weights.pop(key))

    def leaders(self, feasible: list[bool]) -> list[Standing]:
        """The best two of the feasible: the highest total first, then the lowest id."""
        totals = list(compress(self._totals, feasible))
        bar = min(heapq.nlargest(2, totals), default=0)
        entries = zip(compress(self._table.ids, feasible), totals, strict=True)
        best = [Standing(name, total) for name, total in entries if total >= bar]
        return heapq.nsmallest(2, best, key=lambda standing: (-standing.total, standing.candidate))

    def _add(self, key: str, weight: Exact) -> None:
        values, scale = self._table.scores[key]
        factor = weight * scale
        self._totals = [t + factor * v for t, v in zip(self._totals, values, strict=True)]
        self.divisor += weight * UNITS


def _whole(weights: Mapping[str, Decimal]) -> dict[str, Exact]:
    """Weights in the same proportions, as integers unless those would be long."""
    places = -min(int(weight.as_tuple().exponent) for weight in weights.values())
    scaled = {key: weight.scaleb(places) for key, weight in weights.items()}
    if max(scaled.values()).adjusted() >= _LONGEST_INTEGER_WEIGHT:
        return dict(scaled)
    return {key: int(weight) for key, weight in scaled.items()}
