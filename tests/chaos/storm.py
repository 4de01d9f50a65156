"""Publishing a plan while workers are killed and frozen, and Redis is killed."""

import random
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from deemster.service.local.server import DURABLE
from tests.support.queue import Queue
from tests.support.requests import REQUESTS
from tests.support.servers import Server, until

FAULTS = ("worker killed", "worker frozen", "Redis killed")

_WORKERS = 2
_CLAIM_SECONDS = 0.5
_TOPICS = [f"requests.{kind}" for kind in REQUESTS]


class Aftermath(NamedTuple):
    results: list
    rejected: list
    pending: int
    events: Counter
    version: str


def storm(planned, rounds, seed, folder, program=None):
    chance = random.Random(seed)
    faults = [FAULTS[number % len(FAULTS)] for number in range(rounds)]
    chance.shuffle(faults)
    share = -(-len(planned) // rounds)
    with (
        Server(folder / "redis", *DURABLE, program=program) as server,
        Queue(server.url, folder, claim_idle_seconds=_CLAIM_SECONDS, advisor_allowance=0) as queue,
    ):
        workers = [queue.worker() for _ in range(_WORKERS)]
        everyone = list(workers)
        for number, fault in enumerate(faults):
            _publish(queue, planned[number * share : (number + 1) * share])
            time.sleep(chance.uniform(0, share / 50_000))
            victim = chance.randrange(_WORKERS)
            if fault == "worker killed":
                workers[victim].kill()
                workers[victim] = queue.worker()
                everyone.append(workers[victim])
            elif fault == "worker frozen":
                workers[victim].signal(signal.SIGSTOP)
                time.sleep(_CLAIM_SECONDS * chance.uniform(1.5, 3))
                workers[victim].signal(signal.SIGCONT)
            else:
                server.kill()
                server.start()
        with suppress(AssertionError):  # whatever is left is the check's to report
            until(lambda: all(_is_drained(queue, topic) for topic in _TOPICS), seconds=180)
        assert [worker.stop() for worker in workers] == [0] * _WORKERS
        events = Counter(faults)
        for name in ("reclaimed", "already_answered", "duplicate_suppressed"):
            events[name] = sum(len(worker.events(name)) for worker in everyone)
        info = queue.redis.info("server")
        return Aftermath(
            queue.entries("results"),
            queue.entries("rejected"),
            sum(queue.group(topic=topic)["pending"] for topic in _TOPICS),
            events,
            f"Valkey {v}"
            if (v := info.get("valkey_version"))
            else f"Redis {info['redis_version']}",
        )


def _publish(queue, entries):
    pipeline = queue.redis.pipeline()  # all at once, so that the fault meets busy workers
    for entry in entries:
        pipeline.xadd(queue.stream(f"requests.{entry.kind}"), {"data": entry.payload}, id=entry.id)
    pipeline.execute()


def _is_drained(queue, topic):
    return queue.length(topic) == 0  # trimming follows acknowledgement
