"""The consume loop of one partition. Unless it is paused, it answers what it read before it stops.

FastStream's stock subscriber cannot bound a read in bytes or pause, strands what it has read on
SIGTERM, and exits 0 when its group is gone. So this loop runs in its place.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import structlog

from deemster.service.handlers.base import Handler
from deemster.service.runtime.background import Background
from deemster.service.runtime.context import ProcessContext
from deemster.streams.entries import id_order
from deemster.streams.errors import GroupLostError
from deemster.streams.group_reader import (
    BATCH_BYTES,
    MAX_CRASHES,
    Batch,
    Committed,
    GroupReader,
    Reply,
    short_name,
)

T = TypeVar("T")

_PAUSE_SECONDS = 0.5
_COMMIT_SECONDS = 1.0
_REPLIES_WORTH_OVERLAP = 100
_REPLIES_PER_YIELD = 6

log = structlog.get_logger()


class _StoppedWhilePausedError(Exception):
    """What the consumer still holds stays pending, and another takes it over."""


class Consumer:
    def __init__(self, reader: GroupReader, handler: Handler, context: ProcessContext) -> None:
        self._reader, self._handler, self._context = reader, handler, context
        self._name = reader.partition.stem
        self._next_reclaim = 0.0
        self._background = Background()
        self._overlaps = False

    async def run(self) -> None:
        while not self._context.shutdown.requested:
            try:
                await self._step()
            except _StoppedWhilePausedError:
                return
            except GroupLostError:
                if await self._retry(self._reader.join):
                    log.warning("groups_recreated", partition=self._name, group=self._reader.group)

    async def _step(self) -> None:
        if time.monotonic() >= self._next_reclaim:
            for topic in self._handler.topics.inputs:
                await self._reclaim(topic)
            self._next_reclaim = time.monotonic() + self._context.settings.claim_idle_seconds / 4
        batches = await self._read(self._handler.batch_size) or await self._retry(self._reader.wait)
        with self._reader.holding(batches):
            await self._answer_all(batches)

    async def _answer_all(self, batches: list[Batch]) -> None:
        """Under a backlog of quick requests, Redis commits and reads while a batch is evaluated.

        Slow or large requests are not read ahead, so that they stay free for other consumers.
        """
        committing = 0  # a batch stays in the list, and so in hand, until it is committed
        while batches:
            batch = batches[committing]
            if self._overlaps and batch is batches[-1] and self._may_read_ahead():
                self._background.start(partial(self._read_ahead, batches))
            replies = await self._answer(batch)
            await self._background.finish()
            del batches[:committing]
            self._overlaps = len(replies) >= _REPLIES_WORTH_OVERLAP
            committing = int(self._overlaps and len(batches) > 1)
            if committing:
                self._background.start(partial(self._commit, batch.topic, replies))
                continue
            if replies:
                await self._commit(batch.topic, replies)
            del batches[0]

    def _may_read_ahead(self) -> bool:
        """With several partitions, the consumer of another evaluates while this one waits."""
        is_alone = len(self._reader.connection.partitions) == 1
        is_due = self._context.shutdown.requested or time.monotonic() >= self._next_reclaim
        return is_alone and not is_due

    async def _read_ahead(self, batches: list[Batch]) -> None:
        read = partial(self._reader.read, self._handler.batch_size, self._handler.backlog_limit)
        if not isinstance(found := await self._retry(read), str):
            batches += found

    async def _read(self, most: int) -> list[Batch]:
        """Waits for as long as a downstream group is too far behind."""
        read = partial(self._reader.read, most, self._handler.backlog_limit)
        while isinstance(found := await self._retry(read), str):
            self._context.health.set_paused(self._name, found)
            await self._context.health.sleep(self._name, _PAUSE_SECONDS)
            if self._context.shutdown.requested:
                raise _StoppedWhilePausedError
        self._context.health.set_paused(self._name, None)
        return found

    async def _wait_for_downstream(self) -> None:
        await self._read(0)

    async def _answer(self, batch: Batch) -> list[Reply]:
        """The replies that are still to be committed."""
        replies: list[Reply] = []
        size, due = 0, time.monotonic() + _COMMIT_SECONDS
        async for reply in self._handler.handle(batch):
            replies.append(reply)
            size += len(reply.body)
            if len(replies) % _REPLIES_PER_YIELD == 0 and self._background.is_busy:
                await asyncio.sleep(0)
            # A small request can have a huge result, or take long, so these are bounded as well.
            if size >= BATCH_BYTES or time.monotonic() >= due:
                await self._background.finish()
                await self._commit(batch.topic, replies)
                if size >= BATCH_BYTES:
                    await self._wait_for_downstream()
                replies, size, due = [], 0, time.monotonic() + _COMMIT_SECONDS
        return replies

    async def _reclaim(self, topic: str) -> None:
        """Take over abandoned entries one at a time, since any of them may have caused a crash."""
        find = partial(self._reader.find_abandoned, topic)
        while not self._context.shutdown.requested and (entry_id := await self._retry(find)):
            await self._wait_for_downstream()
            if replies := await self._retry(partial(self._try_alone, topic, entry_id)):
                await self._commit(topic, replies)

    async def _try_alone(self, topic: str, entry_id: str) -> list[Reply]:
        async with self._context.reclaiming:
            claimed = await self._reader.claim(topic, entry_id)
            if claimed is None:
                return []
            entry, crash_count = claimed
            if entry is None:
                log.warning("pending_entry_deleted", kind=short_name(topic), source_id=entry_id)
                return []
            log.info(
                "reclaimed", kind=short_name(topic), source_id=entry.source_id, deaths=crash_count
            )
            self._context.counters.count("reclaims")
            if crash_count >= MAX_CRASHES:
                replies = [self._handler.give_up(topic, entry, crash_count)]
            else:
                batch = Batch(topic, [entry])
                with self._reader.holding([batch]):
                    replies = [reply async for reply in self._handler.handle(batch)]
            # Before the commit, so that a commit that fails does not count as a crash.
            await self._reader.clear_crash_count(topic, entry)
            return replies

    async def _commit(self, topic: str, replies: list[Reply]) -> None:
        window = self._context.settings.duplicate_window_seconds
        outcomes = await self._retry(partial(self._reader.commit, topic, replies, window))
        counters, now = self._context.counters, time.time()
        for reply, outcome in zip(replies, outcomes, strict=True):
            if reply.message is None:
                continue
            if outcome is Committed.PUBLISHED:
                counters.observe_latency(max(0, now - id_order(reply.entry.id)[0] / 1000))
                self._handler.record(reply, counters)
                continue
            counters.count("duplicates", outcome is Committed.DUPLICATE)
            log.info(
                "duplicate_suppressed" if outcome is Committed.DUPLICATE else "already_answered",
                request_id=reply.message["request_id"],
                evaluation_hash=reply.message.get("evaluation_hash"),
                source_id=reply.entry.source_id,
            )

    def _retry(self, attempt: Callable[[], Awaitable[T]]) -> Awaitable[T]:
        return self._context.retry.call(self._name, attempt)
