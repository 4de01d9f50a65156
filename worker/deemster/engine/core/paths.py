"""Paths in the one form in which they are compared."""

import re
import unicodedata
from collections.abc import Sequence

from deemster.engine.core.scanner import Scanner

# ASCII segments, each after a slash, none of them empty or ending in a dot.
_ALREADY_NORMAL = Scanner(rb"(?:/[^/\\\x80-\xff]*[^/\\.\x80-\xff])*")
# In paths that each end in a backslash, which a normalised path cannot contain.
_EXTENSION = re.compile(r"\.(?<=[^/\\]\.)[^./\\]*+(?=\\)")


def normalise_path(path: str) -> str:
    """NFC, with `\\` read as `/`, and `.`, `..` and empty segments resolved."""
    segments: list[str] = []
    for segment in unicodedata.normalize("NFC", path).replace("\\", "/").split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def normalise_paths(paths: Sequence[str]) -> Sequence[str]:
    """As `normalise_path`, with one look at all of them first: few lists need any change."""
    if _ALREADY_NORMAL.accepts(f"/{'/'.join(paths)}".encode()):
        return paths
    return [normalise_path(path) for path in paths]


def extension(path: str) -> str:
    """The name from its last dot, or "" if that is its first character or there is none."""
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") + 1 else ""


def extensions(paths: Sequence[str]) -> set[str]:
    """The `extension` of each normalised path, all in one pass."""
    found = _EXTENSION.findall("\\".join([*paths, ""]))
    return set(found) if len(found) == len(paths) else {"", *found}
