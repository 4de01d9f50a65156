"""Paths in the one form in which they are compared."""

import unicodedata
from collections.abc import Sequence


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
    joined = f"/{'/'.join(paths)}/"
    if joined.isascii() and "\\" not in joined and "//" not in joined and "./" not in joined:
        return paths
    return [normalise_path(path) for path in paths]


def extension(path: str) -> str:
    """The name from its last dot, or "" if that is its first character or there is none."""
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") + 1 else ""
