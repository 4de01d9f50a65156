"""Bytes to a request in normal form, within the limits."""

import codecs
from typing import Any

import orjson

from deemster.engine.core.byte_pattern import JSON_STRING, BytePattern
from deemster.engine.core.errors import JsonError, LimitError, RequestError
from deemster.engine.core.limits import (
    MAX_CONTAINERS,
    MAX_DEPTH,
    MAX_REQUEST_BYTES,
    MAX_SAFE_INTEGER,
    MAX_VALUES,
)
from deemster.engine.core.values import JsonObject, normalise, number_out_of_range, too_deep
from deemster.engine.core.wording import describe


def _plain_json(depth: int) -> bytes:
    """An expression for valid JSON that is shallow, and whose numbers are short and plain."""
    number = rb"(?:\d{1,15}|\d{1,6}\.\d{0,8}[1-9])"
    filler = rb"(?:[-\s,:]|%s|true|false|null|%s[\s,])" % (JSON_STRING, number)
    nested = b""
    for _ in range(depth):
        nested = rb"|[\[{](?:%s%s)*%s?[\]}]" % (filler, nested, number)
    return rb"(?:\s%s)*" % nested


# Walking a document in Python costs more than parsing it. Nearly all are in normal
# form as they are, and one pass over the bytes proves it.
_ALREADY_NORMAL = BytePattern(_plain_json(depth=12))
_ALL_BUT_MARKS = bytes(range(256)).translate(None, b'[{,"')
_CHUNK_BYTES = 64 * 1024


def parse(payload: bytes) -> JsonObject:
    """The object in a payload, not yet in normal form. Raises `RequestError`."""
    check_size(payload)
    return parse_checked(payload)


def check_size(payload: bytes) -> None:
    if len(payload) > MAX_REQUEST_BYTES:
        raise too_large(len(payload))
    if len(payload) > MAX_CONTAINERS:
        _limit_values(payload)


def parse_checked(payload: bytes) -> JsonObject:
    """As `parse`, after `check_size`."""
    try:
        document = orjson.loads(payload.removeprefix(codecs.BOM_UTF8))
    except orjson.JSONDecodeError as error:
        raise _unreadable(error) from None
    if not isinstance(document, dict):
        raise JsonError.at((), f"found {describe(document)}, wanted a JSON object")
    return document


def in_normal_form(document: JsonObject, payload: bytes) -> JsonObject:
    """`document` is what `parse` made of `payload`, and may be changed. Raises `RequestError`."""
    if _ALREADY_NORMAL.accepts(payload) or _settle_numbers(document, depth=1):
        return document
    normal: JsonObject = normalise(document)
    return normal


def decode(payload: bytes) -> JsonObject:
    return in_normal_form(parse(payload), payload)


def too_large(size: int) -> RequestError:
    return LimitError.at((), f"found {size} bytes, wanted at most {MAX_REQUEST_BYTES} (16 MiB)")


def _limit_values(payload: bytes) -> None:
    """Before parsing: an empty list takes two bytes to send, and sixty to hold."""
    if _excess(payload.translate(None, _ALL_BUT_MARKS + b'"')) is None:
        return
    # Some of the marks may be in strings. With the escapes gone, every second quote ends one.
    marks = payload.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _ALL_BUT_MARKS)
    outside, in_string = [], False
    for start in range(0, len(marks), _CHUNK_BYTES):
        pieces = marks[start : start + _CHUNK_BYTES].replace(b'""', b"").split(b'"')
        outside.append(b"".join(pieces[in_string::2]))
        in_string ^= len(pieces) % 2 == 0
    if excess := _excess(b"".join(outside)):
        raise LimitError.at((), excess)


def _excess(marks: bytes) -> str | None:
    containers = marks.count(b"[") + marks.count(b"{")
    if containers > MAX_CONTAINERS:
        return f"found {containers} lists and objects, wanted at most {MAX_CONTAINERS}"
    values = containers + marks.count(b",")
    return f"found {values} values, wanted at most {MAX_VALUES}" if values > MAX_VALUES else None


def _settle_numbers(container: Any, depth: int) -> bool:
    """`normalise` for freshly parsed JSON, in place. It gives up at a very large number."""
    if depth > MAX_DEPTH:
        raise too_deep()
    for key, item in container.items() if type(container) is dict else enumerate(container):
        kind = type(item)
        if kind is str:
            continue
        if kind is dict or kind is list:
            if not _settle_numbers(item, depth + 1):
                return False
        elif item is not None:
            if not -MAX_SAFE_INTEGER <= item <= MAX_SAFE_INTEGER:
                return False
            if kind is float and item.is_integer():
                container[key] = int(item)
    return True


def _unreadable(error: orjson.JSONDecodeError) -> RequestError:
    if "depth" in error.msg or "recursion" in error.msg:
        return too_deep()
    if "infinity" in error.msg:
        return number_out_of_range(())
    if "UTF-8" in error.msg:
        return JsonError.at((), "found bytes that are not UTF-8, wanted a JSON object")
    place = f"line {error.lineno}, column {error.colno}"
    return JsonError.at((), f"wanted a JSON object, but at {place}: {error.msg}")
