"""When to leave a model alone: after failures in a row, and for as long as it asks."""

import math
import time
from collections.abc import Callable

# One mistaken header must not silence the model until the next restart.
LONGEST_RETRY_AFTER_SECONDS = 3600


class Breaker:
    """A circuit breaker. Once open, it lets one trial through in each `reset_seconds`."""

    def __init__(
        self, most_failures: int, reset_seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most_failures = most_failures
        self._reset_seconds = reset_seconds
        self._clock = clock
        self._failures = 0
        self._next_trial = -math.inf
        # Apart from the rest, so that a request that was already under way cannot lift it.
        self._retry_at = -math.inf

    @property
    def is_open(self) -> bool:
        return self._failures >= self._most_failures

    def admit(self) -> bool:
        """Whether a request may be sent now."""
        now = self._clock()
        if now < self._retry_at or (self.is_open and now < self._next_trial):
            return False
        self._next_trial = now + self._reset_seconds
        return True

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self, retry_after: float | None = None) -> None:
        now = self._clock()
        self._failures += 1
        self._next_trial = now + self._reset_seconds
        if retry_after is not None:
            pause = min(retry_after, LONGEST_RETRY_AFTER_SECONDS)
            self._retry_at = max(self._retry_at, now + pause)
