"""Cutting a rule into tokens."""

import re
from typing import NamedTuple

from deemster.engine.core.decimals import UNSIGNED
from deemster.engine.core.wording import quote
from deemster.engine.scoring.rule.tree import RuleError

_TOKEN = re.compile(rf"(?P<number>{UNSIGNED})|(?P<name>[A-Za-z_][A-Za-z0-9_]*)|[<>=!]=|\S")
_KEYWORDS = {"AND", "and", "OR", "or", "NOT", "not", "True", "False", "in_range"}


class Token(NamedTuple):
    kind: str
    """`number`, `name` or `end`; for anything else, its own text in lower case."""
    text: str
    column: int

    def unexpected(self, wanted: str) -> RuleError:
        found = "its end" if self.kind == "end" else f"{quote(self.text)} at column {self.column}"
        return RuleError(f"is malformed: found {found}, wanted {wanted}")


def tokenise(text: str) -> list[Token]:
    """Any stray character becomes a token too, for the parser to refuse."""
    tokens = []
    for found in _TOKEN.finditer(text):
        kind = found.lastgroup
        if kind is None or found[0] in _KEYWORDS:
            kind = found[0].lower()
        tokens.append(Token(kind, found[0], found.start() + 1))
    return [*tokens, Token("end", "", len(text) + 1)]
