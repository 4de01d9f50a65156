import json
from random import Random

import orjson
import pytest

from deemster import RequestError
from deemster.messages.answer import answer
from deemster.messages.decoding import decode
from deemster.messages.typed_decoding import decode_usual
from tests.support.pull_requests import Cases
from tests.support.requests import unstamped


def as_both_read_it(request):
    policies = request["applied_policies"]
    if isinstance(policies, bytes):
        request |= {"applied_policies": orjson.loads(policies)}
    # As text, which tells 1 from 1.0 and from true.
    fields = ("fact_snapshot", "applied_policies", "request_id", "kind")
    return json.dumps([request.get(name) for name in fields], sort_keys=True)


def random_request(seed):
    cases = Cases(seed)
    return {"fact_snapshot": cases.snapshot(), "applied_policies": cases.policies(3)}


def nested(levels):
    return b"[" * levels + b"]" * levels


@pytest.mark.parametrize("place", [b'"fact_snapshot"', b'"applied_policies"', b'"request_id"'])
@pytest.mark.parametrize(
    "value",
    [
        *b"1 1.0 -0 -0.0 1e2 0.5 1e-7 1e999 9007199254740991 9007199254740992".split(),
        *b"-9007199254740992 18446744073709551616 true null NaN 01".split(),
        *(rb'"\ud800"', rb'"\ud83d\ude00"', b'"\xff"', b'"\xed\xa0\x80"', b'"\n"'),
        *(b'{"a":1,"a":2}', b'{"a":1e999,"a":2}', nested(5), nested(7), nested(62), nested(63)),
    ],
)
def test_it_takes_only_what_decode_takes_and_reads_it_alike(place, value):
    payload = b'{"fact_snapshot":{},"applied_policies":[],%b:{"a":%b}}' % (place, value)
    if usual := decode_usual(payload):
        assert as_both_read_it(usual) == as_both_read_it(decode(payload))
    else:
        assert answer(payload)["code"] != "engine_fault"


def test_damaged_bytes_are_read_alike_or_left_to_decode():
    random, taken, refused = Random(1), 0, 0
    for seed in range(1500):
        damaged = bytearray(orjson.dumps(random_request(seed % 50)))
        damaged[random.randrange(len(damaged))] = random.choice(b'0.e-"\\{}[], a\xff')
        usual = decode_usual(bytes(damaged))
        try:
            expected = decode(bytes(damaged))
        except RequestError:
            assert usual is None, damaged
            refused += 1
        else:
            assert not usual or as_both_read_it(usual) == as_both_read_it(expected), damaged
            taken += bool(usual)
    assert min(taken, refused) > 300


@pytest.mark.parametrize("seed", range(30))
def test_both_ways_give_the_same_result(seed):
    request = random_request(seed)
    usual, other = orjson.dumps(request), orjson.dumps(request | {"note": "unusual"})
    assert decode_usual(usual)
    assert not decode_usual(other)
    assert "result" in answer(usual)
    assert unstamped(answer(usual)) == unstamped(answer(other))
