import asyncio

from faststream.redis.parser import BinaryMessageFormatV1
from hypothesis import example, given
from hypothesis import strategies as st

from deemster.messages.envelope import unwrap
from deemster.streams.entries import answer_entry, read_entry

SIGNATURE = BinaryMessageFormatV1.IDENTITY_HEADER + b"\x00\x01"
ASCII = st.text(st.characters(codec="ascii"), max_size=20)


def wrap(body, headers):
    encoding = BinaryMessageFormatV1.encode(
        message=body, reply_to=None, headers=headers, correlation_id="c"
    )
    return asyncio.run(encoding)


@given(st.binary(), st.dictionaries(ASCII, ASCII, max_size=4))
def test_what_faststream_wraps_comes_back(body, headers):
    payload, found = unwrap(wrap(body, headers))
    assert payload == body
    assert {k.encode(): v.encode() for k, v in headers.items()}.items() <= found.items()


@given(st.binary(), st.dictionaries(st.text(max_size=9), st.text(max_size=9), max_size=4))
@example(b"{}", {"user": "Zoë"})  # FastStream writes its length in characters, not bytes
def test_no_header_costs_the_body(body, headers):
    assert unwrap(wrap(body, headers))[0] == body


@given(st.binary().filter(lambda value: not value.startswith(SIGNATURE)))
def test_anything_else_is_left_alone(value):
    assert unwrap(value) == (value, {})


@given(
    st.binary(max_size=60),
    st.dictionaries(st.sampled_from([b"retry_of", b"traceparent"]), st.binary()),
)
@example(b"\x00\x00\x00\x12\xff\xff\xff\xff\xff\xff", {})
@example(b"\x00", {b"retry_of": b"9" * 30 + b"-1"})
def test_a_damaged_envelope_is_rejected_as_such(damage, fields):
    entry = read_entry("stream", b"5-0", {b"data": SIGNATURE + damage, **fields})
    rejection = answer_entry("judge", entry)
    assert rejection["code"] in ("invalid_json", "invalid_request")
    assert (rejection["source_id"], entry.traceparent) == ("5-0", "")
