"""What scoring costs beside parsing and hashing its request, and how matching grows."""

import itertools
import random
import string
import sys
from collections.abc import Callable
from functools import partial
from importlib.resources import files

import orjson

from benchmarks.measure import cpu_seconds, figure, target
from deemster.engine.core.canonical import identify
from deemster.engine.core.values import JsonObject
from deemster.engine.scoring import VERSION
from deemster.messages.answer import answer
from deemster.messages.decoding import decode

SCHEMAS, LEMMAS, CALLS = 100, 2000, 100
EXAMPLE = orjson.loads((files("deemster") / "examples" / "scoring.json").read_bytes())


def request(lemmas: int, words: int) -> JsonObject:
    """One lemma in four has a hyphen or an apostrophe, and half the piece's words are lemmas."""
    rng = random.Random(0)

    def word() -> str:
        letters = "".join(rng.choices(string.ascii_lowercase, k=8))
        return letters[:4] + rng.choice(["-", "'", *[""] * 6]) + letters[4:]

    entries = [{"lemma": word(), "w": rng.randint(1, 99) / 100} for _ in range(lemmas)]
    ids = [schema["id"] for schema in EXAMPLE["banks"]["schemas"]]
    ids += [f"schema_{number}" for number in range(len(ids), SCHEMAS)]
    schemas = [{"id": name, "lexicon": {"en": entries[n::SCHEMAS]}} for n, name in enumerate(ids)]
    piece = " ".join(rng.choice([word(), rng.choice(entries)["lemma"]]) for _ in range(words))
    banks = EXAMPLE["banks"] | {"schemas": schemas}
    return {"piece": piece, "trace": EXAMPLE["trace"], "banks": banks}


def evaluate(payload: bytes) -> None:
    if answer(payload)["metrics"]["attention_discipline"] == 0:
        raise SystemExit("No lemma matched, so the benchmark measures nothing.")


def parse_and_hash(payload: bytes) -> None:
    identify("scoring", VERSION, decode(payload))


def repeated(work: Callable[[bytes], None], payload: bytes) -> None:
    for _ in range(CALLS):
        work(payload)


def against_parsing_and_hashing() -> bool:
    sent = request(LEMMAS, words=70)
    payload, serial = orjson.dumps(sent), itertools.count()
    print(f"{SCHEMAS} schemas and {LEMMAS:,} lemmas, in a request of {len(payload):,} bytes")

    def with_new_banks() -> None:
        evaluate(orjson.dumps(sent | {"banks": sent["banks"] | {"serial": next(serial)}}))

    seconds = cpu_seconds(
        {
            "baseline": partial(repeated, parse_and_hash, payload),
            "evaluation": partial(repeated, evaluate, payload),
            "first": with_new_banks,
        }
    )
    figure("parse and hash", seconds["baseline"].scaled(1000 / CALLS), "ms")
    figure("evaluate, from bytes to result", seconds["evaluation"].scaled(1000 / CALLS), "ms")
    figure("evaluate with banks never seen", seconds["first"].scaled(1000), "ms")
    ratio = seconds["evaluation"].over(seconds["baseline"])
    return target("evaluation over parsing and hashing", ratio, at_most=3)


def growth() -> bool:
    print("A piece of 50,000 words against 2,000 lemmas")
    sizes = {"base": (LEMMAS, 50_000), "tenfold": (10 * LEMMAS, 500_000)}
    payloads = {name: orjson.dumps(request(*size)) for name, size in sizes.items()}
    seconds = cpu_seconds({name: partial(evaluate, sent) for name, sent in payloads.items()}, 3)
    figure("evaluate", seconds["base"].scaled(1000), "ms")
    ratio = seconds["tenfold"].over(seconds["base"])
    return target("ten times the words and ten times the lemmas, over that", ratio, at_most=20)


if __name__ == "__main__":
    sys.exit(not all([against_parsing_and_hashing(), growth()]))
