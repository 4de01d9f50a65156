"""The usual request to the Judge, brought into normal form while it is parsed.

The parser is given a type that only values in normal form have, so no second pass has to prove it.
Policies seldom change, so they are left unparsed and recognised by their bytes.
"""

from collections.abc import Callable
from functools import cache
from types import GenericAlias
from typing import Annotated, Any

import msgspec
import orjson

from deemster.engine.core.cache import by_content
from deemster.engine.core.errors import RequestError
from deemster.engine.core.limits import MAX_SAFE_INTEGER
from deemster.engine.core.values import JsonObject
from deemster.messages.decoding import check_size, decode, in_normal_form, parse_checked

_DEEPEST_FACT = 6  # data, changes, files, a file, added_lines, a line
_LARGEST_POLICIES = 128 * 1024
_LARGEST_REQUEST = 4 * 1024 * 1024  # this bounds the time that an attempt in vain can take


def decode_for_judge(payload: bytes) -> JsonObject:
    """The request as `answer` hands it to the Judge. Raises `RequestError`."""
    check_size(payload)
    return decode_usual(payload) or in_normal_form(parse_checked(payload), payload)


def decode_usual(payload: bytes) -> JsonObject | None:
    """What `decode` gives, except that `applied_policies` is its JSON, with sorted keys.

    None for anything else, faulty or not: another kind, a very large request, an unknown field
    beside the snapshot, or a snapshot with a fraction or deeper nesting. Call `check_size` first.

    If `applied_policies` comes twice, only the syntax of the first is checked. The last one counts.
    """
    if len(payload) > _LARGEST_REQUEST:
        return None
    try:
        request = _parser()(payload)
        if len(request.applied_policies) > _LARGEST_POLICIES:
            return None
        request.applied_policies = _in_normal_form(bytes(request.applied_policies))
    except (ValueError, RecursionError, RequestError):
        return None
    return msgspec.structs.asdict(request)


@cache
def _parser() -> Callable[[bytes], Any]:
    whole_number = Annotated[int, msgspec.Meta(ge=-MAX_SAFE_INTEGER, le=MAX_SAFE_INTEGER)]
    scalar: Any = whole_number | str | bool | None
    value = scalar
    for _ in range(_DEEPEST_FACT):
        value = scalar | GenericAlias(list, value) | GenericAlias(dict, (str, value))
    fields: list[tuple[str, Any] | tuple[str, Any, None]] = [
        ("fact_snapshot", GenericAlias(dict, (str, value))),
        ("applied_policies", msgspec.Raw),
        ("request_id", scalar, None),
        ("kind", scalar, None),
    ]
    request = msgspec.defstruct("Request", fields, forbid_unknown_fields=True)
    return msgspec.json.Decoder(request).decode


@by_content(entries=128, largest=_LARGEST_POLICIES)
def _in_normal_form(policies: bytes) -> bytes:
    as_deep_as_sent = decode(b'{"applied_policies":%b}' % policies)
    return orjson.dumps(as_deep_as_sent["applied_policies"], option=orjson.OPT_SORT_KEYS)
