"""Decoding has two quick ways round `normalise`, which stays their oracle."""

from random import Random

import pytest

from deemster import RequestError
from deemster.engine.core.values import normalise
from deemster.messages.decoding import _ALREADY_NORMAL, decode, parse

STRINGS = ['""', r'"\""', r'"\\"', r'"\\\""', '"1.0"', '"[[{"', '"]}"', r'"\u00e9"', '"é😀"']


def number(random):
    def digits(most):
        pool = random.choice(["0123456789", "9", "0", "01"])
        return "".join(random.choices(pool, k=random.randint(1, most)))

    whole = digits(random.choice([2, 7, 18])).lstrip("0") or "0"
    fraction = random.choice(["", "", f".{digits(3)}", f".{digits(18)}"])
    exponent = random.choice(["", "", "", "", f"e{digits(1)}", f"E-{digits(2)}"])
    return random.choice(["", "-"]) + whole + fraction + exponent


def value(random, depth):
    kind = random.random()
    if depth and kind < 0.5:
        comma = random.choice([",", " , ", ",\n", "\t,\r\n"])
        items = [value(random, depth - 1) for _ in range(random.randint(0, 2))]
        if kind < 0.25:
            return f"[{comma.join(items)}]"
        return "{ " + comma.join(f"{random.choice(STRINGS)}:{item}" for item in items) + "}"
    return number(random) if kind < 0.85 else random.choice([*STRINGS, "true", "false", "null"])


def outcome(read, payload):
    try:
        return repr(read(payload))
    except RequestError as error:
        return error.errors


def test_decoding_gives_what_normalise_would_and_refuses_what_it_would():
    random = Random(0)
    accepted = 0
    for _ in range(20_000):
        payload = f'{{"v":{value(random, depth=4)}}}'.encode()
        assert outcome(decode, payload) == outcome(lambda p: normalise(parse(p)), payload), payload
        accepted += _ALREADY_NORMAL.accepts(payload)
    assert 5_000 < accepted < 15_000


@pytest.mark.parametrize(
    ("spelling", "normal"),
    [("1.0", 1), ("-0.0", 0), ("-0", 0), ("1e2", 100), ("0.99999999999999999", 1), ("0.50", 0.5)],
)
def test_numbers_have_one_form(spelling, normal):
    assert repr(decode(f'{{"v":{spelling}}}'.encode())) == repr({"v": normal})


@pytest.mark.parametrize("spelling", ["9007199254740992", "-9007199254740992", "1e400", "9" * 30])
def test_numbers_beyond_the_safe_range_are_refused(spelling):
    with pytest.raises(RequestError, match="not within"):
        decode(f'{{"v":[{spelling}]}}'.encode())


@pytest.mark.parametrize("disguise", ["", '"]]]]",', r'"\"]",'])
def test_depth_is_counted_whatever_the_strings_hold(disguise):
    def nested(depth):
        return ('{"v":' + f"[{disguise}" * (depth - 1) + "1" + "]" * (depth - 1) + "}").encode()

    assert decode(nested(64)) == parse(nested(64))
    with pytest.raises(RequestError, match="at most 64"):
        decode(nested(65))


def test_a_lone_surrogate_is_refused():
    with pytest.raises(RequestError):
        decode(rb'{"v":"\ud800"}')
