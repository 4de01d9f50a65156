"""The RFC 8785 canonical form of a JSON value, and the identity of an evaluation."""

import hashlib
import uuid
from collections.abc import Mapping
from typing import Annotated, Any

import orjson
import rfc8785
from pydantic import Field
from typing_extensions import TypedDict

from deemster.engine.core.scanner import JSON_STRING, Scanner

# Sorted-key orjson is many times faster than rfc8785, and writes the same bytes unless there is
# a number with an exponent or a ".0", or a key beyond the BMP (UTF-16 sorts those differently).
_NUMBER = rb"-?\d+(?:\.\d*[1-9])?"
_BMP_STRING = rb'"(?:[^"\\\xf0-\xff]|\\.)*"'
_VALUE = rb"(?:%s|%s|true|false|null)" % (_NUMBER, JSON_STRING)
_ALREADY_CANONICAL = Scanner(rb"(?:[\[\]{},]|%s:|%s[,\]}])*" % (_BMP_STRING, _VALUE))


class Identity(TypedDict):
    """The fields that every result starts with."""

    kind: str
    engine_version: str
    evaluation_hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    id: str


def canonical_json(value: Any) -> bytes:
    """The canonical bytes of a value whose numbers are finite and within ±(2^53 - 1)."""
    quick = orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    return quick if _ALREADY_CANONICAL.accepts(quick) else rfc8785.dumps(value)


def identify(kind: str, engine_version: str, inputs: Mapping[str, Any]) -> Identity:
    """Hash the input fields of a request, together with who evaluates them."""
    hashed = {"kind": kind, "engine_version": engine_version, **inputs}
    evaluation_hash = hashlib.sha256(canonical_json(hashed)).hexdigest()
    return {
        "kind": kind,
        "engine_version": engine_version,
        "evaluation_hash": evaluation_hash,
        "id": str(uuid.uuid5(uuid.NAMESPACE_OID, evaluation_hash)),
    }
