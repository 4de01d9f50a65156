"""Paths in the one form in which they are compared."""

import re
import unicodedata
from collections.abc import Sequence

from deemster.engine.core.budget import Budget

_DOT_BEFORE_SLASH = re.compile(r"\./")  # for two characters, `in` is the slowest search
# In paths that each end in a backslash, which a normalised path cannot contain.
_EXTENSION = re.compile(r"\.(?<=[^/\\]\.)[^./\\]*+(?=\\)")
_LONG_RUN_BEYOND_ASCII = re.compile(r"[^\0-\x7f]{8,}")


def normalise_path(path: str) -> str:
    """NFC, with `\\` read as `/`, and `.`, `..` and empty segments resolved."""
    segments: list[str] = []
    for segment in unicodedata.normalize("NFC", path).replace("\\", "/").split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def normalise_paths(paths: Sequence[str], budget: Budget | None = None) -> Sequence[str]:
    """As `normalise_path`, with one look at all of them first: few lists need any change."""
    joined = "/".join(["", *paths, ""])
    has_odd_segment = joined.rfind("//") >= 0 or _DOT_BEFORE_SLASH.search(joined)
    if joined.isascii() and "\\" not in joined and not has_odd_segment:
        return paths
    if budget:
        segments = joined.count("/") + joined.count("\\")
        units = 8 * len(paths) + 2 * segments + len(joined) // 8
        budget.spend_on(["fact_snapshot"], units)
        budget.spend_on(["fact_snapshot"], nfc_cost(joined))
    return [normalise_path(path) for path in paths]


def nfc_cost(text: str) -> int:
    """The units to bring a text into NFC. Sorting a run of combining marks takes quadratic time."""
    runs = () if text.isascii() else _LONG_RUN_BEYOND_ASCII.findall(text)
    return sum(len(run) ** 2 // 4 for run in runs if not unicodedata.is_normalized("NFC", run))


def extension(path: str) -> str:
    """The name from its last dot, or "" if that is its first character or there is none."""
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") + 1 else ""


def extensions(paths: Sequence[str]) -> set[str]:
    """The `extension` of each normalised path, all in one pass."""
    found = _EXTENSION.findall("\\".join([*paths, ""]))
    return set(found) if len(found) == len(paths) else {"", *found}
