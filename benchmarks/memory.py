"""A worker's resident memory over a long run, with a downstream group acknowledging its results."""

import sys

import psutil

from benchmarks.measure import Sample, figure, target
from benchmarks.options import options
from benchmarks.rig import Rig, redis_server

_STEPS = 10


def main() -> int:
    step = 2000 if options(__doc__).parse_args().quick else 100_000
    print("A worker's resident memory")
    megabytes = []
    with redis_server() as server, Rig(server) as rig:
        rig.start_worker()
        worker = psutil.Process(rig.pids[0])
        for done in range(step, _STEPS * step + 1, step):
            rig.pump(step)
            megabytes.append(worker.memory_info().rss / 1e6)
            figure(f"after {done:,} requests", Sample(megabytes[-1:]), "MB")
    growth = Sample([megabytes[-1] / megabytes[0]])
    met = [
        target("the most, in MB", Sample([max(megabytes)]), at_most=120),
        target(f"after {_STEPS * step:,}, over that after {step:,}", growth, at_most=1.05),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
