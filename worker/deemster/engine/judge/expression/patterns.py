"""`matches` and `glob`. Their patterns are literals, so they compile with the policy."""

import re

from deemster.engine.core import globs
from deemster.engine.core.automata import BYTES_PER_UNIT, CALL_UNITS, Automaton
from deemster.engine.core.matching import PathMatcher, automaton_of
from deemster.engine.core.wording import quote
from deemster.engine.judge.expression.errors import OperationError
from deemster.engine.judge.expression.run import Run
from deemster.engine.judge.expression.values import Folder
from deemster.engine.judge.facts.paths import FileList
from deemster.engine.judge.facts.records import FileRecord
from deemster.engine.judge.rules.compilation import Compilation
from deemster.engine.judge.rules.regexes import read_regex

_UNITS_PER_SUBMODULE = 2000
_LONGEST_LITERAL = 8  # at worst, all of it is compared at each character
_UNITS_PER_CHARACTER = 25


class RegularExpression:
    """Raises `ValueError` for one that RE2 cannot take."""

    def __init__(self, source: str, compilation: Compilation) -> None:
        compilation.count_patterns(1)
        regex = read_regex(source, compilation)
        self._compilation_units = regex.compilation_units
        self._automaton = regex.analysed(compilation.budget)
        self._literal = ""
        """Text that every match contains. Looking for it is much cheaper than calling RE2."""

    def finds(self, run: Run, text: str) -> bool:
        if type(text) is Folder:
            return self._finds_folder(run, text)
        search = run.memo.get(self)
        if search is None:
            run.spend(self._compilation_units + self._automaton.cost(0, 0))
            search = run.memo[self] = _Search(self._automaton)
        encoded = text.encode()
        search.size += len(encoded)
        run.spend(CALL_UNITS + (search.top_up() if search.size > search.paid_size else 0))
        return self._literal in text and search.match(encoded) is not None

    def finds_each(self, run: Run, texts: list[str]) -> list[bool]:
        literal, files = self._literal, run.facts.files
        if not literal or (files and files.submodules):
            return [self.finds(run, text) for text in texts]
        run.spend(len(texts) + sum(map(len, texts)) // BYTES_PER_UNIT)
        return [literal in text and self.finds(run, text) for text in texts]

    def _finds_folder(self, run: Run, text: str) -> bool:
        return self.finds(run, str(text))


class PathPattern(RegularExpression):
    def __init__(self, pattern: str, compilation: Compilation) -> None:
        self._pattern, self._expression = pattern, globs.translate(pattern)
        for sign, cause in globs.SLIPS:
            if re.search(sign, pattern):
                raise ValueError(f"{quote(pattern)} {cause}")
        compilation.count_patterns(1)
        compilation.budget.spend(_UNITS_PER_CHARACTER * len(self._expression))
        self._compilation_units = 0
        shape = globs.outline(self._expression)
        self._automaton = automaton_of(self._expression, shape)
        self._literal = max(shape.literals, key=len)[-_LONGEST_LITERAL:]

    def _finds_folder(self, run: Run, text: str) -> bool:
        run.spend(_UNITS_PER_SUBMODULE + 20 * (len(self._expression) + len(text)))
        matcher = PathMatcher([self._expression])
        submodule = FileList([FileRecord(text, is_submodule=True)], matcher, run.facts.budget)
        if submodule.matching([self._expression]):
            return True
        if submodule.submodules_entered_by([self._pattern]):
            raise OperationError(f"{quote(self._pattern)} names a path inside a submodule")
        return False


class _Search:
    """One pattern in one run. Its texts share RE2's states, so they are charged as one search."""

    __slots__ = ("_automaton", "_paid", "match", "paid_size", "size")

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        self._paid = automaton.cost(0, 0)
        self.match = automaton.compiled(0)
        self.size = self.paid_size = 0

    def top_up(self) -> int:
        """The units for the bytes so far and an eighth more, so that few texts need this sum."""
        automaton, size = self._automaton, self.size + self.size // 8
        if self.paid_size <= automaton.transitions < size:
            self.match = automaton.compiled(size)
        paid, self._paid, self.paid_size = self._paid, automaton.cost(0, size), size
        return self._paid - paid
