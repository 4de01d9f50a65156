"""What a request costs Redis, in CPU time and in memory. The capacity table rests on these."""

from benchmarks.measure import Sample, cpu_of, figure
from benchmarks.rig import Rig, redis_server
from deemster.service.local.server import DURABLE, LocalRedis
from deemster.streams.names import WORKERS, Partition

PERSISTENCE = {"saving nothing": (), "with appendfsync always": DURABLE}


def report_cpu(count: int, repeats: int) -> None:
    """A request's whole life: published, read, answered, acknowledged downstream and trimmed."""
    print("Redis's CPU time per request, under a busy worker")
    for name, options in PERSISTENCE.items():
        with redis_server(*options) as server, Rig(server) as rig:
            rig.start_worker()
            rig.pump(count)  # no request is trimmed until the advisors' allowance is full
            servers, workers = zip(*(_cpu(server, rig, count) for _ in range(repeats)), strict=True)
        figure(name, Sample(servers).scaled(1e6 / count), "µs")
        fed = Sample(workers).over(Sample(servers))
        figure(f"{name}: one core of Redis feeds", fed, "workers")


def _cpu(server: LocalRedis, rig: Rig, count: int) -> tuple[float, float]:
    """The seconds of the server, and of the worker."""
    assert server.process
    pids = server.process.pid, rig.pids[0]
    server_start, worker_start = map(cpu_of, pids)
    rig.pump(count)
    server_end, worker_end = map(cpu_of, pids)
    return server_end - server_start, worker_end - worker_start


def report_memory(count: int) -> None:
    """Each figure is what Redis's `used_memory` falls by when the keys are deleted."""
    # Latency tracking would allocate a histogram for each command at its first use.
    with redis_server("--lazyfree-lazy-user-del", "no", "--latency-tracking", "no") as server:
        with Rig(server, "queued") as rig:
            rig.publish(rig.take(count))
            queued = _freed(rig, rig.requests)
        with Rig(server) as rig:
            rig.publish(rig.take(count))
            worker = rig.worker()
            rig.wait_for_results(count)
            worker.stop()
            results = _freed(rig, rig.results)
            marks = _freed(rig, *rig.redis.keys(f"{Partition(rig.prefix).marks(WORKERS)}*"))
    print(f"Redis's memory, over {count:,} requests")
    for name, size in {
        "queued request": queued,
        "result": results,
        "duplicate mark": marks,
    }.items():
        figure(f"per {name}", Sample([size / count]), "bytes")


def _freed(rig: Rig, *keys: str | bytes) -> int:
    """In one transaction, so that nothing else changes in between."""
    before, _, after = rig.redis.pipeline().info("memory").delete(*keys).info("memory").execute()
    return int(before["used_memory"] - after["used_memory"])
