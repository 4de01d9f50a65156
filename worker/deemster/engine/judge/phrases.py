"""Pieces of sentences that several checkers use."""

from collections.abc import Sequence

from deemster.engine.core.wording import listing, quote

_MOST_QUOTED = 10


def quoted(texts: Sequence[str], conjunction: str = "or") -> str:
    """`"a", "b" or "c"`. Only those that are shown are quoted, since there may be thousands."""
    shown = [quote(str(text)) for text in texts[:_MOST_QUOTED]]
    more = [f"{len(texts) - _MOST_QUOTED} more"] if len(texts) > _MOST_QUOTED else []
    return listing(shown + more, conjunction, most=_MOST_QUOTED + 1)
