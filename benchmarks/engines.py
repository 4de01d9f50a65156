"""The Judge against zen-engine and OPA, on the same bytes and the same four policies."""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from benchmarks.agreement import check_agreement
from benchmarks.chart import bar_chart
from benchmarks.measure import Sample, cpu_of, figure, target
from benchmarks.options import options
from benchmarks.peers import opa, zen_engine
from benchmarks.workload import CYCLE, requests
from deemster.engine.judge.decision import decide
from deemster.messages.answer import answer
from deemster.messages.decoding import decode

VERDICT = "deemster, to a verdict"
RESULT = "deemster, to result bytes"
ZEN = "zen-engine, to a verdict"
OPA_ALONE = "OPA, evaluation alone"
OPA_SERVER = "OPA, as a server"

REQUESTS_BY_FILES = {20: 125 * CYCLE, 3000: 2 * CYCLE}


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


def line_up(evaluator: opa.Opa, server: opa.Opa) -> dict[str, Contender]:
    zen_judge = zen_engine.zen_judge()
    return {
        VERDICT: Contender(lambda batch: (decide(decode(payload)).result for payload in batch)),
        ZEN: Contender(lambda batch: map(zen_judge, batch)),
        # Its collector runs about once in three passes. OPA keeps no result between queries.
        OPA_ALONE: Contender(
            lambda _: evaluator.judge_stored(), prepare=evaluator.store, pid=evaluator.pid, passes=6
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
    contenders: Mapping[str, Contender], files: int, count: int, repeats: int
) -> dict[str, list[Turn]]:
    """Every round has new requests, and all must agree on them. The first only warms up."""
    source = requests(files)
    turns = defaultdict(list)
    for _ in range(repeats + 1):
        batch = list(islice(source, count))
        for name, contender in contenders.items():
            turns[name].append(take_turn(contender, batch))
        check_agreement({name: taken[-1].verdicts for name, taken in turns.items()})
    return {name: taken[1:] for name, taken in turns.items()}


def microseconds(turns: Mapping[str, list[Turn]]) -> dict[str, Sample]:
    return {name: Sample([turn.seconds * 1e6 for turn in taken]) for name, taken in turns.items()}


def report(turns: Mapping[str, list[Turn]]) -> bool:
    cost = microseconds(turns)
    for name, sample in cost.items():
        figure(name, sample, "µs")
    no_client = Sample([turn.other_seconds * 1e6 for turn in turns[OPA_SERVER]])
    figure(f"{OPA_SERVER}, less its client", no_client, "µs")
    figure("that, over result bytes", no_client.over(cost[RESULT]), "times")
    verdict, result = cost[VERDICT], cost[RESULT]
    met = [
        target("a verdict, over OPA's evaluation alone", verdict.over(cost[OPA_ALONE]), at_most=1),
        target("a verdict, over zen-engine", verdict.over(cost[ZEN]), at_most=1.5),
        target("OPA as a server, over result bytes", cost[OPA_SERVER].over(result), at_least=3),
    ]
    return all(met)


def main() -> int:
    parser = options(__doc__)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="write the chart to this file")
    given = parser.parse_args()
    print(f"Against zen-engine {zen_engine.VERSION} and OPA {opa.VERSION}")
    met, panels = True, {}
    for files, count in REQUESTS_BY_FILES.items():
        size = len(next(requests(files)))
        # Two servers, so that the requests stored in one do not burden the other's collector.
        with opa.Opa() as evaluator, opa.Opa() as server:
            sizes = (max(CYCLE, count // 5), 3) if given.quick else (count, 11)
            turns = race(line_up(evaluator, server), files, *sizes)
        print(f"{files:,} files in {size / 1000:.1f} KB: CPU time per request")
        met &= report(turns)
        panels[f"{files:,} files"] = microseconds(turns)
    if given.chart:
        chart = bar_chart("CPU time per request in µs; less is better", panels, {VERDICT, RESULT})
        given.chart.write_text(chart, encoding="utf-8")
        print(f"Wrote {given.chart}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
