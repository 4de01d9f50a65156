"""A cache of what is compiled from content. It saves time and never changes an answer."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


def by_content(
    *, entries: int, largest: int
) -> Callable[[Callable[[bytes], T]], Callable[[bytes], T]]:
    """Remember the last `entries` answers, but none for content over `largest` bytes."""

    def decorate(build: Callable[[bytes], T]) -> Callable[[bytes], T]:
        remembered = lru_cache(maxsize=entries)(build)
        return lambda content: remembered(content) if len(content) <= largest else build(content)

    return decorate
