"""One expression on one snapshot, outside any policy, to work out a rule by trying."""

from typing import Any, NamedTuple

from deemster.engine.core.matching import PathMatcher
from deemster.engine.core.values import JsonObject
from deemster.engine.judge.expression.errors import UnknownError
from deemster.engine.judge.expression.program import Program, Sources
from deemster.engine.judge.expression.trace import Read, Trace, distinct
from deemster.engine.judge.facts.citation import Citation
from deemster.engine.judge.facts.reading import read_facts
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.rules.compilation import Compilation
from deemster.engine.judge.rules.registry import Registry


class Trial(NamedTuple):
    value: Any
    """None if it is unknown."""
    unknown_fact: Citation | None
    reads: list[Read]
    trace: Trace


def program_of(sources: Sources) -> Program:
    """Raises `ProgramError` or `LimitError`."""
    return Program(sources, Compilation(Registry({})), any_type=True)


def facts_of(snapshot: JsonObject) -> Facts:
    """Raises `RequestError`."""
    return read_facts(snapshot, PathMatcher([]))


def try_out(program: Program, facts: Facts) -> Trial:
    """Raises `LimitError`."""
    trace = Trace(facts, everything=True)
    try:
        value, unknown_fact = program.traced.require(program.start(facts, trace)), None
    except UnknownError as error:
        value, unknown_fact = None, error.citation
    return Trial(value, unknown_fact, distinct(trace.reads), trace)
