"""Advice that is worked out in the command's own process, so that no advisor need be running."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import tee
from typing import NoReturn

import structlog
from structlog.typing import EventDict

from deemster.advisor import Advisor, AdvisorError, AdvisorSettings
from deemster.advisor.message import advice_message
from deemster.cli.exits import CommandError
from deemster.cli.options.settings import load_settings
from deemster.cli.terminal import warn
from deemster.engine.core.values import JsonObject
from deemster.inputs.requests import Sourced
from deemster.messages.models import is_rejection
from deemster.messages.typed_decoding import decode_for_judge
from deemster.reporting.answered import Answered

Judge = Callable[[Iterable[Sourced]], Iterator[Answered]]


class LocalAdvisor:
    def __init__(self, advisor: Advisor, runner: asyncio.Runner) -> None:
        self._advisor, self._runner = advisor, runner

    def advise(
        self, request: Sourced, answered: Answered, changes: JsonObject | None = None
    ) -> Answered:
        """`changes` stand in for the request's own, which may lack their lines."""
        verdict = answered.answer
        if is_rejection(verdict) or verdict["kind"] != "judge":
            return answered
        snapshot = decode_for_judge(request.payload)["fact_snapshot"]
        if changes:
            snapshot["data"]["changes"] = changes
        opinion = self._runner.run(self._advisor.advise(snapshot, verdict))
        return answered._replace(advice=advice_message(verdict, opinion))


@contextmanager
def local_advisor() -> Iterator[LocalAdvisor]:
    try:
        advisor = Advisor(load_settings(AdvisorSettings))
    except AdvisorError as error:
        raise CommandError(error) from None
    usual = structlog.get_config()["processors"]
    structlog.configure(processors=[_as_warning])
    with asyncio.Runner() as runner:
        try:
            yield LocalAdvisor(advisor, runner)
        finally:
            structlog.configure(processors=usual)
            runner.run(advisor.aclose())


def advised(judge: Judge, requests: Iterable[Sourced]) -> Iterator[Answered]:
    """`judge` gives one answer for each request, in their order."""
    with local_advisor() as advisor:
        to_judge, to_advise = tee(requests)
        for answered, request in zip(judge(to_judge), to_advise, strict=True):
            yield advisor.advise(request, answered)


def _as_warning(_logger: object, _level: str, event: EventDict) -> NoReturn:
    """The advisor logs only its model's failures, and a log would go to standard output."""
    warn(f"The language model wrote no advice: {event.get('reason', event['event'])}")
    raise structlog.DropEvent
