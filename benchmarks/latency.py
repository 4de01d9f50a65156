"""From publishing a request to reading its result, at a light load, against a bare echo."""

import statistics
import sys
import time
from collections.abc import Sequence

from benchmarks.measure import Sample, figure, target
from benchmarks.options import options
from benchmarks.rig import Rig, redis_server

_PAUSE_SECONDS = 0.002  # long enough for a consumer to be back in its blocking read


def round_trip(rig: Rig, payload: bytes, last_id: bytes) -> tuple[float, bytes]:
    """Its milliseconds, and the id of the result."""
    time.sleep(_PAUSE_SECONDS)
    start = time.perf_counter()
    rig.redis.xadd(rig.requests, {"__data__": payload})
    entry_id = rig.result_after(last_id)
    return (time.perf_counter() - start) * 1000, entry_id


def percentiles(rigs: list[Rig], count: int) -> list[list[float]]:
    """One request is under way at a time, and the rigs take turns request by request."""
    last_ids = dict.fromkeys(rigs, b"0")
    times: dict[Rig, list[float]] = {rig: [] for rig in rigs}
    for payload in rigs[0].take(count):
        for rig in rigs:
            milliseconds, last_ids[rig] = round_trip(rig, payload, last_ids[rig])
            times[rig].append(milliseconds)
    for rig in rigs:
        rig.clear()
    return [statistics.quantiles(times[rig], n=100) for rig in rigs]


def main() -> int:
    count, repeats = (200, 2) if options(__doc__).parse_args().quick else (1000, 5)
    with redis_server() as server, Rig(server, "worker") as worker, Rig(server, "echo") as echo:
        echo.start_peer("bare_loop", "--echo")
        worker.start_worker()
        percentiles([worker, echo], 100)  # to warm up
        ours, echoes = zip(
            *(percentiles([worker, echo], count) for _ in range(repeats)), strict=True
        )

    def at(percent: int, rounds: Sequence[list[float]]) -> Sample:
        return Sample([cuts[percent - 1] for cuts in rounds])

    print(f"Publish to result, by the clock, over {count:,} requests a round")
    for percent in (50, 99):
        figure(f"deemster worker, p{percent}", at(percent, ours), "ms")
        figure(f"bare echo, p{percent}", at(percent, echoes), "ms")
    met = target("the worker's p99, over the echo's", at(99, ours).over(at(99, echoes)), at_most=3)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
