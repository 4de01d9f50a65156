"""One consumer's side of some streams of one partition: read, claim and commit.

An entry leaves the pending list only in the script that publishes its answer.
"""

import hashlib
import os
import secrets
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

import orjson

from deemster.engine.core.limits import MAX_REQUEST_BYTES
from deemster.messages.envelope import MAX_ENVELOPE_BYTES
from deemster.messages.models import Message, duplicate_key
from deemster.streams.connection import BLOCK_MILLISECONDS, Argument, RedisConnection
from deemster.streams.entries import Entry, entry_from_script, read_entry
from deemster.streams.memory import is_at_maxmemory
from deemster.streams.names import Partition

BATCH_BYTES = 1024 * 1024
"""A batch ends with the entry that takes it past this size."""
MAX_RESULT_BYTES = 64 * 1024 * 1024
"""Redis hangs up on a value over its proto-max-bulk-len, and a worker would retry that for ever."""
MAX_CRASHES = 5
"""How many consumers may crash on one entry before it is given up."""
ANSWER_SECONDS = 300
"""How long an answer is kept for a producer who waits."""

_BACKLOG_BYTES_AT_MAXMEMORY = 2 * BATCH_BYTES
_MOST_SETS_AHEAD = 256
_NESTED = frozenset({list, dict})
_MARK_BYTES = 14  # with Redis's two bytes of overhead, the most that fits a 16-byte allocation


class Topics(NamedTuple):
    """What a group reads, and where its replies go."""

    group: str
    inputs: Sequence[str]
    output: str
    """For messages with an `evaluation_hash`. The others are rejections."""
    answers_waiting_producers: bool = False


class BacklogLimit(NamedTuple):
    """Reading pauses while a group has more than this of the results to acknowledge."""

    results: int = 0
    """0 never pauses."""
    size: int = 0


class Batch(NamedTuple):
    topic: str
    entries: list[Entry]


class Claimed(NamedTuple):
    entry: Entry | None
    """None if somebody deleted it from the stream while it was pending."""
    crash_count: int


class Reply(NamedTuple):
    """What to publish for an entry. With no message, the entry is only acknowledged."""

    entry: Entry
    message: Message | None = None
    body: bytes = b""
    traceparent: str = ""


class Committed(StrEnum):
    PUBLISHED = "P"
    DUPLICATE = "D"
    STALE = "S"


_BY_LETTER = {ord(outcome): outcome for outcome in Committed}


def reply_with(entry: Entry, message: Message, traceparent: str) -> Reply:
    """Its `message` has no lists or objects: a batch of those would fill the processor's cache."""
    scalars = {name: value for name, value in message.items() if type(value) not in _NESTED}
    return Reply(entry, scalars, orjson.dumps(message), traceparent)


def short_name(topic: str) -> str:
    """How keys and logs name a topic: `judge` for `requests.judge`."""
    return topic.rpartition(".")[2]


def pause_keys(partition: Partition) -> list[str]:
    """The keys that read.lua takes before the streams."""
    return [partition.results, partition.sizes("results"), partition.paused]


def consumer_name() -> str:
    """Unique even where every container has the same host name and process id."""
    return f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"


class GroupReader:
    def __init__(
        self, connection: RedisConnection, partition: Partition, topics: Topics, consumer: str
    ) -> None:
        self.connection, self.partition = connection, partition
        self.topics, self.group, self.consumer = topics, topics.group, consumer
        self._idle_milliseconds = round(connection.settings.claim_idle_seconds * 1000)
        self._inputs = {partition.stream(topic): topic for topic in topics.inputs}
        self._mark_sets: list[bytes] = []
        self._at_maxmemory = False
        self._bytes_since_memory_check = BATCH_BYTES
        self._held: Sequence[Batch] = ()

    async def join(self) -> int:
        """Create the group wherever it is missing, and say on how many streams it was."""
        created = 0
        for stream, topic in self._inputs.items():
            created += await self.connection.script(
                "join", [stream, self._answered(topic)], [self.group]
            )
        return created

    async def read(self, most: int, limit: BacklogLimit) -> list[Batch] | str:
        """New entries, without waiting; or why a downstream group forbids reading any."""
        size, why = limit.size, ""
        if limit.results and await self._is_at_maxmemory() and size > _BACKLOG_BYTES_AT_MAXMEMORY:
            size, why = _BACKLOG_BYTES_AT_MAXMEMORY, " while Redis is at maxmemory"
        reply = await self.connection.script(
            "read",
            [*pause_keys(self.partition), *self._inputs],
            [
                *(self.group, self.consumer, most, BATCH_BYTES),
                *(MAX_REQUEST_BYTES + MAX_ENVELOPE_BYTES, limit.results, size, why),
            ],
        )
        if isinstance(reply, bytes):
            return reply.decode(errors="replace")
        return [
            Batch(topic, [entry_from_script(stream, *entry) for entry in entries])
            for (stream, topic), entries in zip(self._inputs.items(), reply, strict=True)
            if entries
        ]

    @contextmanager
    def holding(self, batches: Sequence[Batch]) -> Iterator[None]:
        """Meanwhile, the heartbeat keeps other consumers from claiming what is in this list."""
        self._held = batches
        try:
            yield
        finally:
            self._held = ()

    def held(self) -> list[tuple[str, list[str]]]:
        """The stream and the ids of each batch in hand. Another thread may ask."""
        return [
            (self.partition.stream(topic), [entry.id for entry in entries])
            for topic, entries in tuple(self._held)
        ]

    async def wait(self) -> list[Batch]:
        """Block for a moment. Scripts cannot, so this is bounded by taking one entry a stream."""
        reply = await self.connection.redis.xreadgroup(
            self.group, self.consumer, dict.fromkeys(self._inputs, ">"), 1, BLOCK_MILLISECONDS
        )
        return [
            Batch(self._inputs[stream.decode()], [read_entry(stream.decode(), *entry)])
            for stream, entries in reply or ()
            for entry in entries
        ]

    async def find_abandoned(self, topic: str) -> str | None:
        """The id of an entry that has been pending too long."""
        found = await self.connection.redis.xpending_range(
            self.partition.stream(topic), self.group, "-", "+", 1, idle=self._idle_milliseconds
        )
        return found[0]["message_id"].decode() if found else None

    async def claim(self, topic: str, entry_id: str) -> Claimed | None:
        """None if another consumer was quicker. Call `clear_crash_count` after handling it."""
        stream = self.partition.stream(topic)
        reply = await self.connection.script(
            "claim",
            [stream, self.partition.crashes(self.group, short_name(topic), entry_id)],
            [self.group, self.consumer, self._idle_milliseconds, entry_id, MAX_CRASHES + 1],
        )
        if reply is None:
            return None
        if not reply:
            return Claimed(None, crash_count=0)
        return Claimed(entry_from_script(stream, entry_id.encode(), reply[0]), reply[1] - 1)

    async def clear_crash_count(self, topic: str, entry: Entry) -> None:
        await self.connection.redis.delete(
            self.partition.crashes(self.group, short_name(topic), entry.id)
        )

    async def commit(
        self, topic: str, replies: Sequence[Reply], window_seconds: float
    ) -> list[Committed]:
        """Safe to repeat: an entry that is no longer pending is passed over.

        The replies are to entries that follow one another in the stream.
        """
        partition, output = self.partition, self.topics.output
        keys: list[str | bytes] = [
            *(partition.stream(topic), partition.stream(output), partition.rejected),
            *(partition.marks(self.group), self._answered(topic), partition.sizes(output)),
        ]
        arguments: list[Argument] = []
        for entry, message, body, traceparent in replies:
            evaluation_hash = message.get("evaluation_hash", "") if message else ""
            mark = _mark(message) if message and evaluation_hash else b""
            waits = self.topics.answers_waiting_producers and b"wait" in entry.fields
            if waits:
                keys.append(partition.answer(short_name(topic), entry.id))
            answer_at = len(keys) if waits else 0
            # Joined, since redis-py takes a microsecond for each argument.
            arguments += (f"{entry.id} {evaluation_hash} {answer_at} {traceparent}", body, mark)
            self._bytes_since_memory_check += len(body)
        # A script must be given its keys, and only the server knows the sets of marks. With a very
        # short window they can change between two calls, so each try asks for more future ones.
        sets_ahead = 1
        while True:
            options = (self.group, round(window_seconds * 1000), ANSWER_SECONDS, sets_ahead)
            reply = await self.connection.durable_script(
                "commit", [*keys, *self._mark_sets], [*options, *arguments]
            )
            if isinstance(reply, bytes):
                return [_BY_LETTER[letter] for letter in reply]
            self._mark_sets, sets_ahead = reply, min(sets_ahead * 4, _MOST_SETS_AHEAD)

    def _answered(self, topic: str) -> str:
        return self.partition.answered(self.group, short_name(topic))

    async def _is_at_maxmemory(self) -> bool:
        """Asking costs a round trip, so it is done only when the answer may have changed."""
        if self._at_maxmemory or self._bytes_since_memory_check >= BATCH_BYTES:
            self._at_maxmemory = await is_at_maxmemory(self.connection, self.partition)
            self._bytes_since_memory_check = 0
        return self._at_maxmemory


def _mark(message: Message) -> bytes:
    return hashlib.sha256(duplicate_key(message)).digest()[:_MARK_BYTES]
