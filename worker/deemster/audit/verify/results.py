"""A line of a results file, which may hold anything."""

import json
import re
from collections import Counter
from datetime import datetime
from typing import Any

import orjson

from deemster.engine.core.wording import describe, quote
from deemster.messages.kinds import KINDS, evaluator
from deemster.messages.models import Message
from deemster.sources.files import SourceError
from deemster.sources.requests import Sourced

_UTC_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00)")


def read_result(line: Sourced) -> Message:
    """A result or a rejection, however much of it was changed. Raises `SourceError`."""
    try:
        value = orjson.loads(line.payload)
        as_published = orjson.dumps(value) == line.payload
    except orjson.JSONDecodeError as error:
        raise SourceError(line.place, f"is not valid JSON: {error.msg}") from None
    except orjson.JSONEncodeError:
        raise SourceError(line.place, "is nested too deeply for a result") from None
    if not isinstance(value, dict):
        raise SourceError(line.place, f"found {describe(value)}, wanted a result")
    if value.keys().isdisjoint(("evaluation_hash", "engine_version", "code")):
        raise SourceError(line.place, "is not a result: it has no evaluation_hash")
    if not as_published:
        _refuse_repeated_keys(line)
    return value


def has_timestamp(result: Message) -> bool:
    """Its form is all that can be checked: no request says when it was answered."""
    try:
        return bool(
            _UTC_TIME.fullmatch(text := result["timestamp"]) and datetime.fromisoformat(text)
        )
    except (KeyError, TypeError, ValueError):
        return False


def version_here(result: Message) -> str | None:
    """This engine's version, if the result names another."""
    if result.get("kind") not in KINDS or not isinstance(result.get("engine_version"), str):
        return None
    version = evaluator(result["kind"]).VERSION
    return None if version == result["engine_version"] else version


def _refuse_repeated_keys(line: Sourced) -> None:
    """Readers disagree on which one counts, so one verdict could hide behind another."""

    def check(pairs: list[tuple[str, Any]]) -> None:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise SourceError(line.place, f"the key {quote(key)} is repeated")

    json.loads(line.payload, object_pairs_hook=check)
