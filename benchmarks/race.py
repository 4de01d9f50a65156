"""The Judge and its peers take turns on the same bytes, and must agree on every verdict."""

import gc
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import orjson

from benchmarks.agreement import check_agreement
from benchmarks.measure import Sample, cpu_of, figure
from benchmarks.peers.opa import Opa
from deemster.collector import collect_less_often
from deemster.engine.judge.decision import decide
from deemster.messages.answer import answer
from deemster.messages.typed_decoding import decode_for_judge

VERDICT = "deemster, to a verdict"
RESULT = "deemster, to result bytes"
OPA_ALONE = "OPA, evaluation alone"
OPA_SERVER = "OPA, as a server"


class Contender(NamedTuple):
    """Only `run` is timed. `pid` is the process that works for it, if that is another."""

    run: Callable[[Sequence[bytes]], Iterable[Any]]
    verdict_in: Callable[[Any], str] = str
    prepare: Callable[[Sequence[bytes]], None] | None = None
    pid: int | None = None
    passes: int = 1


class Turn(NamedTuple):
    verdicts: list[str]
    seconds: float
    """CPU time per request, of this process and the other together."""
    other_seconds: float


def verdict(payload: bytes) -> str:
    return decide(decode_for_judge(payload)).result


def against_opa(evaluator: Opa, server: Opa, passes: int) -> dict[str, Contender]:
    """Two servers, so that the requests stored in one do not burden the other's collector.

    The evaluator makes enough `passes` for its collector to run. It keeps no result between them.
    """
    return {
        VERDICT: Contender(lambda batch: map(verdict, batch)),
        OPA_ALONE: Contender(
            lambda _: evaluator.judge_stored(),
            prepare=evaluator.store,
            pid=evaluator.pid,
            passes=passes,
        ),
        RESULT: Contender(
            lambda batch: (orjson.dumps(answer(payload)) for payload in batch),
            verdict_in=lambda body: orjson.loads(body)["result"],
        ),
        OPA_SERVER: Contender(lambda batch: map(server.judge, batch), pid=server.pid),
    }


def take_turn(contender: Contender, batch: Sequence[bytes]) -> Turn:
    def other_clock() -> float:
        return cpu_of(contender.pid) if contender.pid else 0

    if contender.prepare:
        contender.prepare(batch)
    gc.collect()
    other_start, start = other_clock(), time.process_time()
    for _ in range(contender.passes):
        outputs = list(contender.run(batch))
    own, other = time.process_time() - start, other_clock() - other_start
    verdicts = list(map(contender.verdict_in, outputs))
    judged = len(batch) * contender.passes
    return Turn(verdicts, (own + other) / judged, other / judged)


def race(
    contenders: Mapping[str, Contender], source: Iterator[bytes], count: int, repeats: int
) -> dict[str, Sample]:
    """Print and return the microseconds per request. Every round has new requests."""
    collect_less_often()  # as a worker does
    turns = defaultdict(list)
    for _ in range(repeats + 1):
        batch = list(islice(source, count))
        for name, contender in contenders.items():
            turns[name].append(take_turn(contender, batch))
        check_agreement({name: taken[-1].verdicts for name, taken in turns.items()})
    # The first round only warms up.
    cost = {name: Sample([turn.seconds * 1e6 for turn in turns[name][1:]]) for name in turns}
    for name, sample in cost.items():
        figure(name, sample, "µs")
    no_client = Sample([turn.other_seconds * 1e6 for turn in turns[OPA_SERVER][1:]])
    figure(f"{OPA_SERVER}, less its client", no_client, "µs")
    figure("that, over result bytes", no_client.over(cost[RESULT]), "times")
    return cost
