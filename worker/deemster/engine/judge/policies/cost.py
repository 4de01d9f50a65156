"""What a policy is charged before it runs: for its size, and for the facts that its rules read.

Changed files are not charged here, since most rules see only some: see `PathList.spend`. Work that
multiplies two sizes, such as patterns by paths, is charged where it happens.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import orjson

from deemster.engine.core.paths import nfc_cost
from deemster.engine.core.values import count_values
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.base import Checker
from deemster.engine.judge.rules.rule import Rule

# For each item of a list, in each rule that reads it. Text is charged by its bytes too.
_UNITS_PER_ITEM = {
    "pull_request.labels": 10,
    "pull_request.title": 0,
    "pull_request.body": 0,
    "pull_request.author": 0,
    "pull_request.base_branch": 0,
    "pull_request.head_branch": 0,
    "commits": 20,
    "reviews": 200,
    "checks": 250,
    "findings": 60,
    "scanners": 100,
    "coverage.files": 15,
    "coverage.base.files": 15,
}
_BYTES_PER_UNIT = 8


def size_cost(sent: object) -> int:
    """The units to read, validate and echo a policy."""
    text = orjson.dumps(sent).decode()
    return 500 + 110 * count_values(sent) + 2 * len(text.encode()) + nfc_cost(text)


def count_readers(runnable: object) -> list[tuple[str, int]]:
    """Each fact that is charged for, with the number of the policy's rules that read it."""
    return list(Counter(_facts_read(runnable)).items())


def reading_cost(readers: list[tuple[str, int]], facts: Facts) -> int:
    return sum(rules * facts.recall(_measure, fact) for fact, rules in readers)


def _facts_read(runnable: object) -> Iterator[str]:
    if isinstance(runnable, Rule):
        yield from _facts_read(runnable.checker)
    elif isinstance(runnable, Checker):
        yield from sorted({fact for read in runnable.reads() for fact in _overlapping(read)})
        for rule in runnable.nested_rules():
            yield from _facts_read(rule)


def _overlapping(read: str) -> list[str]:
    return [
        fact
        for fact in _UNITS_PER_ITEM
        if not read or f"{read}.".startswith(f"{fact}.") or fact.startswith(f"{read}.")
    ]


def _measure(fact: str, facts: Facts) -> int:
    value: Any = facts.data
    for name in fact.split("."):
        value = (value or {}).get(name)
    items = len(value) if isinstance(value, list) else 0
    return _UNITS_PER_ITEM[fact] * items + len(orjson.dumps(value)) // _BYTES_PER_UNIT
