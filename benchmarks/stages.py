"""Where the Judge's time goes, stage by stage. It has no target."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import orjson

from benchmarks import cookbook, engines, realistic, workload
from benchmarks.measure import cpu_seconds, figure
from deemster.collector import collect_less_often
from deemster.engine.core.canonical import identify
from deemster.engine.judge import VERSION
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.decision import decide
from deemster.engine.judge.facts.reading import read_snapshot
from deemster.engine.judge.facts.records import Records
from deemster.engine.judge.facts.snapshot import FactSnapshot
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.policies.compiler import compile_policies
from deemster.engine.judge.result import explain
from deemster.messages.typed_decoding import decode_for_judge


def over_all(stage: Callable[..., object], *arguments: Sequence[Any]) -> Callable[[], object]:
    return lambda: deque(map(stage, *arguments), maxlen=0)


def profile(payloads: Sequence[bytes]) -> None:
    documents = list(map(decode_for_judge, payloads))
    sent = [document["fact_snapshot"] for document in documents]
    compiled = compile_policies(documents[0]["applied_policies"], CHECKERS)

    def check(read: tuple[FactSnapshot, Records]) -> object:
        snapshot, records = read
        facts = Facts(snapshot, compiled.matcher, dict(snapshot["data"]), records=records)
        return [checker.check(facts) for checker in compiled.checkers]

    def hashed(snapshot: object) -> object:
        inputs = {"fact_snapshot": snapshot, "applied_policies": compiled.canonical}
        return identify("judge", VERSION, inputs, is_normal=True)

    decisions = list(map(decide, documents))
    stages = {
        "parse, within the limits and in normal form": over_all(decode_for_judge, payloads),
        "validate the facts": over_all(read_snapshot, sent),
        "normalise and match paths, and run the checkers": over_all(
            check, list(map(read_snapshot, sent))
        ),
        "hash": over_all(hashed, sent),
        "explain and serialise": over_all(lambda one: orjson.dumps(explain(one)), decisions),
    }
    for name, seconds in cpu_seconds(stages).items():
        figure(name, seconds.scaled(1e6 / len(payloads)), "µs")


def main() -> int:
    collect_less_often()
    gates = {
        "Four policies": (workload.requests, engines.REQUESTS_BY_FILES),
        "The realistic gate": (cookbook.requests, realistic.REQUESTS_BY_FILES),
    }
    for gate, (requests, sizes) in gates.items():
        for files, count in sizes.items():
            print(f"{gate}, {files:,} files: CPU time per request")
            profile(list(islice(requests(files), count)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
