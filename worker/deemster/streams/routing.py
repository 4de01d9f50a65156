"""Which partition a request goes to. Clients in other languages do the same, so this is fixed."""

import hashlib

from deemster.engine.core.canonical import canonical_json
from deemster.engine.core.errors import RequestError
from deemster.engine.core.values import JsonObject
from deemster.messages.decoding import decode
from deemster.messages.kinds import INPUT_FIELDS, Kind


def route(payload: bytes, kind: Kind, count: int) -> int:
    """Retries must meet the same duplicate marks, and one subject's results the same stream."""
    if count == 1:
        return 0
    try:
        key = routing_key(decode(payload), kind)
    except RequestError:
        key = payload
    return int.from_bytes(hashlib.sha256(key).digest()[:4]) % count


def routing_key(request: JsonObject, kind: Kind) -> bytes:
    snapshot = request.get("fact_snapshot")
    if kind == "judge" and isinstance(snapshot, dict):
        repository, number = snapshot.get("repo_full_name"), snapshot.get("pr_number")
        if isinstance(repository, str) and type(number) is int:
            return f"{repository}#{number}".encode()
    if isinstance(request_id := request.get("request_id"), str):
        return request_id.encode()
    # The Judge's policies stay out: their order and spelling can differ under one hash.
    fields = ("fact_snapshot",) if kind == "judge" else INPUT_FIELDS[kind]
    return canonical_json({name: request[name] for name in fields if name in request})
