"""The one way in: a request's bytes give its result or its rejection, and never an exception."""

import logging
from collections.abc import Sequence
from typing import Any

from deemster.engine.core.errors import Problem, RequestError, problem, summarise
from deemster.engine.core.limits import MAX_SAFE_INTEGER
from deemster.engine.core.values import JsonObject
from deemster.engine.core.wording import describe
from deemster.messages.decoding import check_size, in_normal_form, parse_checked
from deemster.messages.kinds import Kind, evaluator, kind_of
from deemster.messages.models import MAX_REQUEST_ID_LENGTH, Message, stamp
from deemster.messages.typed_decoding import decode_usual

_MAX_NAME_LENGTH = 1000


def answer(
    payload: bytes,
    kind: Kind | None = None,
    source_id: str | None = None,
    *,
    version: str | None = None,
) -> Message:
    """Evaluate a request. On a stream, `kind` is the topic's and `source_id` the entry's id.

    With `version`, today's engine answers under that name, for comparison with an earlier result.
    """
    document, request_id = None, None
    try:
        check_size(payload)
        usual = decode_usual(payload)
        document = usual or parse_checked(payload)
        request_id = request_id_of(document)
        kind = kind_of(document, kind)
        engine = evaluator(kind)
        result = engine.evaluate_request(
            usual or in_normal_form(document, payload), version or engine.VERSION
        )
    except RequestError as error:
        return rejection(error.code, error.errors, kind, request_id, source_id, document)
    except Exception as error:
        logging.getLogger("deemster").exception(
            "engine_fault", extra={"request_id": request_id, "source_id": source_id}
        )
        fault = problem((), f"the engine raised {type(error).__name__}; its log has the traceback")
        return rejection("engine_fault", [fault], kind, request_id, source_id, document)
    return {**result, **stamp(request_id, source_id)}


def rejection(
    code: str,
    errors: Sequence[Problem],
    kind: Kind | None = None,
    request_id: str | None = None,
    source_id: str | None = None,
    request: JsonObject | None = None,
) -> Message:
    return {
        "code": code,
        "message": summarise(errors),
        "errors": list(errors),
        "kind": kind,
        **(_subject_of(request) if request and kind in (None, "judge") else {}),
        **stamp(request_id, source_id),
    }


def request_id_of(request: JsonObject) -> str | None:
    request_id = request.get("request_id")
    if request_id is None:
        return None
    if isinstance(request_id, str) and 0 < len(request_id) <= MAX_REQUEST_ID_LENGTH:
        return request_id
    raise RequestError.at(
        ["request_id"],
        f"found {describe(request_id)}, wanted text of 1 to {MAX_REQUEST_ID_LENGTH} characters",
    )


def _subject_of(request: JsonObject) -> JsonObject:
    """The pull request of a rejection, so that consumers can withdraw its earlier PASS."""
    snapshot = request.get("fact_snapshot")
    if not isinstance(snapshot, dict):
        return {}

    def text(name: str) -> str | None:
        value = snapshot.get(name)
        return value if isinstance(value, str) and len(value) <= _MAX_NAME_LENGTH else None

    number: Any = snapshot.get("pr_number")
    is_whole = type(number) in (int, float) and abs(number) <= MAX_SAFE_INTEGER and number % 1 == 0
    subject = {
        "repo_full_name": text("repo_full_name"),
        "pr_number": int(number) if is_whole else None,
        "commit_sha": text("commit_sha"),
    }
    found: JsonObject = {}
    if (snapshot_id := text("id")) is not None:
        found["fact_snapshot_id"] = snapshot_id
    if any(value is not None for value in subject.values()):
        found["subject"] = subject
    return found
