"""A real Redis on loopback, with real consumers, a producer and a downstream group around it."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import orjson

from benchmarks.workload import requests
from deemster.messages.envelope import unwrap
from deemster.service.local.server import LocalRedis
from deemster.streams.names import WORKERS
from tests.support.commands import ROOT
from tests.support.queue import Queue

_DOWNSTREAM = "downstream"
_IN_FLIGHT, _PUBLISHED_AT_ONCE = 4000, 500
_PATIENCE_SECONDS = 60


@contextmanager
def redis_server(*options: str) -> Iterator[LocalRedis]:
    """Without options, it saves nothing."""
    with TemporaryDirectory() as folder, LocalRedis(Path(folder), *options) as server:
        yield server


class Rig(Queue):
    """One contender's streams. Every rig is sent the same requests, in the same order."""

    def __init__(self, server: LocalRedis, prefix: str = "evaluation") -> None:
        super().__init__(server.url, Path(mkdtemp(dir=server.folder)), prefix)
        self.requests, self.results = self.stream("requests.judge"), self.stream("results")
        self.pids: list[int] = []
        self._source = requests()
        self.redis.xgroup_create(self.requests, WORKERS, "0", mkstream=True)
        self.redis.xgroup_create(self.results, _DOWNSTREAM, "0", mkstream=True)

    def start_worker(self) -> None:
        """`deemster worker` with its default settings, logging to a file."""
        self.pids.append(self.worker().pid)

    def start_peer(self, module: str, *arguments: str) -> None:
        program = [sys.executable, "-m", f"benchmarks.peers.{module}"]
        self.pids.append(self.start(*arguments, program=program, env={"PYTHONPATH": ROOT}).pid)

    def take(self, count: int) -> list[bytes]:
        return list(islice(self._source, count))

    def publish(self, payloads: Iterable[bytes], *, at_once: bool = False) -> None:
        """With `at_once`, the consumers see none until all are there."""
        pipeline = self.redis.pipeline(transaction=at_once)
        for payload in payloads:
            pipeline.xadd(self.requests, {"__data__": payload})
        pipeline.execute()

    def wait_for_results(self, count: int) -> None:
        """Until the stream holds that many."""
        seen, deadline = 0, time.monotonic() + _PATIENCE_SECONDS
        while (length := self.length("results")) < count:
            if length > seen:
                seen, deadline = length, time.monotonic() + _PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise self._stalled()
            time.sleep(0.005)

    def result_after(self, last_id: bytes) -> bytes:
        """Block until there is one, and return its id."""
        for _ in range(_PATIENCE_SECONDS):
            if read := self.redis.xread({self.results: last_id}, 1, block=1000):
                [(_, [(entry_id, _)])] = read
                return bytes(entry_id)
        raise self._stalled()

    def clear(self) -> None:
        """Empty both streams, once every request is acknowledged."""
        self.drained()
        for stream in (self.requests, self.results):
            self.redis.xtrim(stream, maxlen=0, approximate=False)

    def verdicts(self) -> list[str]:
        """Of the results in the stream, in the order of their requests."""
        bodies = (unwrap(fields[b"__data__"])[0] for fields in self.entries("results"))
        results = sorted(map(orjson.loads, bodies), key=lambda one: one["subject"]["pr_number"])
        return [result["result"] for result in results]

    def pump(self, count: int) -> None:
        """Keep the workers busy with that many requests, and acknowledge each result downstream."""
        published = acknowledged = 0
        while acknowledged < count:
            if published < count and published - acknowledged < _IN_FLIGHT:
                payloads = self.take(min(_PUBLISHED_AT_ONCE, count - published))
                self.publish(payloads)
                published += len(payloads)
            else:
                acknowledged += self._acknowledge()

    def _stalled(self) -> SystemExit:
        logs = "\n".join(process.log[-2000:] for process in self._processes)
        return SystemExit(f"No more results come on {self.results}. The logs end:\n{logs}")

    def _acknowledge(self) -> int:
        for _ in range(_PATIENCE_SECONDS):
            read = self.redis.xreadgroup(_DOWNSTREAM, "one", {self.results: ">"}, 1000, block=1000)
            for _, entries in read or ():
                ids = [entry_id for entry_id, _ in entries]
                return int(self.redis.xack(self.results, _DOWNSTREAM, *ids))
        raise self._stalled()
