"""Telling Redis that this process is alive, so that it keeps its claims while it is busy.

Evaluating blocks the event loop, so this has a thread and a connection of its own. A frozen process
stops that thread too, and the heartbeat of a stuck one stops after `stuck_seconds`.
"""

import asyncio
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from deemster.service.runtime.context import ProcessContext
from deemster.service.runtime.shutdown import Shutdown
from deemster.service.telemetry.counters import seconds_since_progress
from deemster.service.telemetry.versions import own_versions
from deemster.streams.connection import RedisConnection, connected
from deemster.streams.errors import QueueError
from deemster.streams.group_reader import GroupReader
from deemster.streams.redis_errors import REDIS_ERRORS

_PRESENCE_SECONDS = 10
_LONGEST_INTERVAL_SECONDS = 1.0
_SHORTEST_INTERVAL_SECONDS = 0.02
_LEAVE_SECONDS = 3.0


class Heartbeat:
    """It ignores Redis's faults: the consume loops meet the same ones, and report them."""

    def __init__(self, readers: Sequence[GroupReader], context: ProcessContext) -> None:
        self._readers, self._context = readers, context
        quarter = context.settings.claim_idle_seconds / 4
        self._interval = min(max(quarter, _SHORTEST_INTERVAL_SECONDS), _LONGEST_INTERVAL_SECONDS)
        self._versions = own_versions()
        self._loop = asyncio.new_event_loop()
        self._stop = Shutdown()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(
            target=self._loop.run_until_complete, args=[self._run()], daemon=True
        )
        thread.start()
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(self._stop.request)
            thread.join(_LEAVE_SECONDS)

    async def _run(self) -> None:
        while not self._stop.requested:
            with suppress(QueueError):
                async with connected(self._context.settings) as connection:
                    # A task each, so that a Cluster node that hangs delays only its partitions.
                    await asyncio.gather(*(self._beat(connection, r) for r in self._readers))
            await self._stop.wait(self._interval)

    async def _beat(self, connection: RedisConnection, reader: GroupReader) -> None:
        presence, announce_at = reader.partition.presence(reader.group), 0.0
        while not self._stop.requested:
            if not self._is_stuck():
                with suppress(*REDIS_ERRORS):
                    if time.monotonic() >= announce_at:
                        await connection.script(
                            "present",
                            [presence, reader.partition.versions(reader.consumer)],
                            [reader.consumer, _PRESENCE_SECONDS, self._versions],
                        )
                        announce_at = time.monotonic() + _LONGEST_INTERVAL_SECONDS
                    for stream, ids in reader.held():
                        await connection.script(
                            "renew", [stream], [reader.group, reader.consumer, *ids]
                        )
            await self._stop.wait(self._interval)
        with suppress(*REDIS_ERRORS):
            await connection.redis.zrem(presence, reader.consumer)

    def _is_stuck(self) -> bool:
        return (
            seconds_since_progress([self._context.counters]) > self._context.settings.stuck_seconds
        )
