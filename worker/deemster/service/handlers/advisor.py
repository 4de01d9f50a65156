"""The advisor. It reads requests in its own group, so no verdict ever waits for it."""

import asyncio
from collections.abc import AsyncIterator

import structlog

from deemster.advisor import Advisor, AdvisorError, AdvisorSettings
from deemster.advisor.message import advice_message
from deemster.messages.models import is_rejection
from deemster.messages.typed_decoding import decode_for_judge
from deemster.service.handlers.base import Handler
from deemster.service.telemetry.counters import ADVICE_SOURCES, ProcessCounters
from deemster.streams.entries import Entry, answer_entry
from deemster.streams.errors import SetupError
from deemster.streams.group_reader import Batch, Reply, Topics, reply_with
from deemster.streams.names import ADVISORS

log = structlog.get_logger()


class AdvisorHandler(Handler):
    topics = Topics(ADVISORS, ["requests.judge"], "advice")

    def __init__(self, settings: AdvisorSettings) -> None:
        try:
            self._advisor = Advisor(settings)
        except AdvisorError as error:
            raise SetupError(str(error)) from None
        if settings.model:
            self.batch_size = settings.concurrency

    async def handle(self, batch: Batch) -> AsyncIterator[Reply]:
        for reply in await asyncio.gather(*map(self._advise, batch.entries)):
            yield reply

    def give_up(self, topic: str, entry: Entry, crash_count: int) -> Reply:
        log.error("advice_abandoned", source_id=entry.source_id, deaths=crash_count)
        return Reply(entry)

    def record(self, reply: Reply, counters: ProcessCounters) -> None:
        advice = reply.message or {}
        fitted, language_model = ADVICE_SOURCES
        counters.count(("advice", fitted if advice["source"] == fitted else language_model))
        fields = ("request_id", "evaluation_hash", "source_id", "risk_score", "source")
        log.info("advised", **{name: advice[name] for name in fields})

    async def close(self) -> None:
        await self._advisor.aclose()

    async def _advise(self, entry: Entry) -> Reply:
        # Judging it here gives the verdict's own hash, and leaves out what the workers reject.
        verdict = answer_entry("judge", entry)
        if entry.payload is None or is_rejection(verdict):
            return Reply(entry)
        snapshot = decode_for_judge(entry.payload)["fact_snapshot"]
        opinion = await self._advisor.advise(snapshot, verdict)
        return reply_with(entry, advice_message(verdict, opinion), entry.traceparent)
