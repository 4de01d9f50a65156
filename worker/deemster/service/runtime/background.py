"""Calls to Redis that go on, one after another, while their consumer evaluates."""

import asyncio
from collections.abc import Awaitable, Callable


class Background:
    def __init__(self) -> None:
        self._last: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        """Evaluating blocks the event loop, so the consumer must yield to it meanwhile."""
        return self._last is not None and not self._last.done()

    def start(self, call: Callable[[], Awaitable[None]]) -> None:
        """It runs after the earlier calls, and not at all if one of them fails."""
        self._last = asyncio.create_task(_in_turn(self._last, call))

    async def finish(self) -> None:
        """Wait for every call. Raises the error of one that failed."""
        last, self._last = self._last, None
        if last:
            await last


async def _in_turn(earlier: Awaitable[None] | None, call: Callable[[], Awaitable[None]]) -> None:
    if earlier:
        await earlier
    await call()
