"""A producer's trace, continued through the worker. It never enters a message or its hash."""

import os
from collections.abc import Callable
from typing import Protocol

from deemster.messages.kinds import Kind
from deemster.messages.models import Message
from deemster.streams.entries import Entry
from deemster.streams.errors import SetupError

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

Evaluate = Callable[[Kind, Entry], Message]


class Tracer(Protocol):
    def trace(self, evaluate: Evaluate, kind: Kind, entry: Entry) -> tuple[Message, str]:
        """The entry's answer, and the `traceparent` to publish it with."""

    def close(self) -> None: ...


class PassThrough:
    """Without an exporter there is no span to point to, so the producer's own is handed on."""

    def trace(self, evaluate: Evaluate, kind: Kind, entry: Entry) -> tuple[Message, str]:
        return evaluate(kind, entry), entry.traceparent

    def close(self) -> None:
        pass


def tracer() -> Tracer:
    if not any(map(os.environ.get, _ENDPOINTS)):
        return PassThrough()
    try:
        from deemster.service.spans import Spans
    except ImportError:
        raise SetupError("An OTLP endpoint is set, which needs deemster's otel extra") from None
    return Spans()
