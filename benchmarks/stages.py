"""Where the Judge's time goes, stage by stage. It has no target."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import orjson

from benchmarks import cookbook, engines, realistic, workload
from benchmarks.measure import cpu_seconds, figure
from deemster.collector import collect_less_often
from deemster.engine.core.canonical import identify
from deemster.engine.judge.checkers import CHECKERS
from deemster.engine.judge.decision import decide
from deemster.engine.judge.facts.reading import read_snapshot
from deemster.engine.judge.facts.view import Facts
from deemster.engine.judge.policies.compiler import compile_policies
from deemster.engine.judge.result import explain
from deemster.messages.decoding import in_normal_form, parse


def over_all(stage: Callable[..., object], *arguments: Sequence[Any]) -> Callable[[], object]:
    return lambda: deque(map(stage, *arguments), maxlen=0)


def profile(payloads: Sequence[bytes]) -> None:
    documents = list(map(parse, payloads))
    snapshots = [document["fact_snapshot"] for document in documents]
    policies = [document["applied_policies"] for document in documents]
    compiled = compile_policies(policies[0], CHECKERS)

    def check(snapshot: Any) -> object:
        facts = Facts(snapshot, compiled.matcher, snapshot["data"])
        return [checker.check(facts) for checker in compiled.checkers]

    decisions = list(map(decide, documents))
    stages = {
        "parse": over_all(parse, payloads),
        "prove the limits and the normal form": over_all(in_normal_form, documents, payloads),
        "look up the compiled policies": over_all(
            partial(compile_policies, registry=CHECKERS), policies
        ),
        "validate the facts": over_all(read_snapshot, snapshots),
        "normalise and match paths, and run the checkers": over_all(check, snapshots),
        "hash": over_all(partial(identify, "judge", "1.0.0", is_normal=True), documents),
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
