"""FastStream's binary envelope, which `broker.publish` puts around a payload.

FastStream's own parser also unwraps any JSON with a top-level string `data`, and would replace such
a request. Importing it would load a whole broker, too, so the few offsets are read here.
"""

import struct

_SIGNATURE = b"\x89BIN\r\n\x1a\n\x00\x01"  # the format's mark, and version 1
_OFFSETS = struct.Struct(">II")
_LENGTH = struct.Struct(">H")

MAX_ENVELOPE_BYTES = 64 * 1024
"""What a stream entry may hold beside a request of the largest size."""


def unwrap(value: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The payload and the headers. What is no envelope comes back as it is."""
    if not value.startswith(_SIGNATURE) or len(value) < len(_SIGNATURE) + _OFFSETS.size:
        return value, {}
    headers_start, body_start = _OFFSETS.unpack_from(value, len(_SIGNATURE))
    return value[body_start:], _headers(value[headers_start:body_start][:MAX_ENVELOPE_BYTES])


def _headers(block: bytes) -> dict[bytes, bytes]:
    """A count, then names and values, each after its length. Damage here never costs the body."""
    texts = []
    position = _LENGTH.size
    while position + _LENGTH.size <= len(block):
        (length,) = _LENGTH.unpack_from(block, position)
        position += _LENGTH.size + length
        texts.append(block[position - length : position])
    return dict(zip(texts[::2], texts[1::2], strict=False))
