"""Logs on standard error: JSON lines, or columns on a terminal. Never a request's body."""

import logging
import os
import sys
from datetime import UTC, datetime

import orjson
import structlog
from structlog.typing import EventDict, Processor


def configure_logging(level: str = "info") -> None:
    """Libraries' records go through the same renderer, from warnings up."""
    stamp: Processor = _stamp
    render: Processor = _to_json
    if sys.stderr.isatty():
        stamp = structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False)
        render = structlog.dev.ConsoleRenderer(
            colors=not os.environ.get("NO_COLOR"),
            repr_native_str=True,  # escapes what a user put in a request_id
            exception_formatter=structlog.dev.plain_traceback,
        )
    # Tracebacks as plain text: the richer renderers print local variables, and so requests.
    stamped: list[Processor] = [
        structlog.processors.add_log_level,
        stamp,
        structlog.processors.format_exc_info,
    ]
    structlog.configure(
        processors=[*stamped, render],
        wrapper_class=structlog.make_filtering_bound_logger(level.upper()),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[structlog.stdlib.ExtraAdder(), *stamped], processor=render
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def _stamp(logger: object, level: str, event: EventDict) -> EventDict:
    """orjson formats it, in a fraction of the time that `TimeStamper` takes."""
    event["timestamp"] = datetime.now(UTC)
    return event


def _to_json(logger: object, level: str, event: EventDict) -> str:
    return orjson.dumps(event, default=repr, option=orjson.OPT_UTC_Z).decode()
