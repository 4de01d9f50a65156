import asyncio
import json
import random
import signal
from collections import Counter

import psutil
import pytest
from faststream.redis import RedisBroker

from tests.support import faulty_worker
from tests.support.commands import json_lines
from tests.support.queue import Queue
from tests.support.requests import REQUESTS, judge_request, unstamped
from tests.support.servers import free_port, until

GARBAGE = [b"", b"\xff\xfe", b"[1]", b'{"fact_snapshot": 3}', b'{"kind": "scoring"}', b"{" * 9]


def test_five_thousand_requests_two_workers_and_a_kill(queue):
    requests = [judge_request(n, request_id=f"r{n}") for n in range(5000)]
    entries = [*map(json.dumps, requests + requests[:500]), *GARBAGE * 5]
    random.Random(1).shuffle(entries)
    ids = queue.add(*entries[:2000])
    options = {"program": faulty_worker.PROGRAM, "claim_idle_seconds": 1}
    workers = [queue.start("worker", **options) for _ in range(2)]
    for worker in workers:
        worker.logged("started")
    # Whichever worker meets this one first is killed, in the middle of its batch.
    requests.append(judge_request(5000, request_id="SIGKILL"))
    entries.insert(3000, json.dumps(requests[-1]))
    ids += queue.add(*entries[2000:])
    queue.drained()
    assert {worker.popen.poll() for worker in workers} == {None, -signal.SIGKILL}

    stdin = "\n".join(map(json.dumps, requests))
    expected = json_lines(queue.run("evaluate", "-", "--format", "json", stdin=stdin).stdout)
    results = queue.messages("results")
    assert len(results) == len(requests)
    assert {r["request_id"]: unstamped(r) for r in results} == {
        r["request_id"]: unstamped(r) for r in expected
    }
    bad = {i: entry for i, entry in zip(ids, entries, strict=True) if isinstance(entry, bytes)}
    rejected = queue.entries("rejected")
    assert len(rejected) == len(bad)
    assert {json.loads(e[b"__data__"])["source_id"]: e[b"payload"] for e in rejected} == bad
    assert queue.group()["pending"] == 0


def test_every_way_of_sending_and_every_kind(queue):
    async def publish_with_faststream(request):
        async with RedisBroker(queue.url) as broker:
            stream = queue.stream("requests.judge")
            await broker.publish(request, stream=stream, reply_to=queue.stream("elsewhere"))

    listener = queue.redis.pubsub(ignore_subscribe_messages=True)
    listener.subscribe(queue.stream("elsewhere"))
    # FastStream's own parser would replace this request by its `data`.
    queue.add(judge_request(1, request_id="plain", data="text", headers={}))
    data = json.dumps(judge_request(2, request_id="dunder"))
    queue.redis.xadd(queue.stream("requests.judge"), {"__data__": data})
    asyncio.run(publish_with_faststream(judge_request(3, request_id="enveloped")))
    for kind, request in REQUESTS.items():
        queue.add(request(request_id=kind), kind=kind)
    queue.redis.xadd(queue.stream("requests.judge"), {"body": "misplaced"})
    queue.worker()

    entries = queue.entries("results", at_least=6)
    results = [json.loads(entry[b"__data__"]) for entry in entries]
    assert {r["request_id"] for r in results} == {"plain", "dunder", "enveloped", *REQUESTS}
    assert [e[b"evaluation_hash"].decode() for e in entries] == [
        r["evaluation_hash"] for r in results
    ]
    (rejected,) = queue.entries("rejected", at_least=1)
    assert json.loads(rejected[b"__data__"])["code"] == "invalid_json"
    assert json.loads(rejected[b"payload"]) == {"body": "misplaced"}
    assert [listener.get_message(timeout=0.1) for _ in range(2)] == [None, None]


def test_a_pair_of_hash_and_request_id_is_published_once_per_window(queue):
    queue.worker()
    queue.add(*[judge_request(request_id=name) for name in ("a", "a", "b", None, None)])
    queue.drained()
    results = queue.messages("results")
    assert [result["request_id"] for result in results] == ["a", "b", None]
    assert len({(result["evaluation_hash"], result["id"]) for result in results}) == 1


def test_a_mark_lapses_with_its_window_and_outlasts_a_change_of_setting(queue):
    long_window = queue.worker()
    queue.add(judge_request(1))
    queue.drained()
    long_window.stop()
    queue.worker(duplicate_window_seconds=0.2)

    def answered_again():
        queue.add(judge_request(1), judge_request(2))
        queue.drained()
        return queue.length("results") >= 3

    until(answered_again)
    counts = Counter(result["fact_snapshot_id"] for result in queue.messages("results"))
    assert counts == {"snapshot-1": 1, "snapshot-2": 2}


@pytest.mark.parametrize("position", [0, 900], ids=["first batch", "while it reads ahead"])
def test_sigterm_finishes_what_was_read(queue, position):
    requests = list(map(judge_request, range(3000)))
    requests[position]["request_id"] = "SIGTERM"
    ids = queue.add(*requests)
    worker = queue.start("worker", program=faulty_worker.PROGRAM)
    assert worker.exit_status() == 0
    group = queue.group()
    assert group["pending"] == 0
    read = ids[: ids.index(group["last-delivered-id"].decode()) + 1]
    assert [result["source_id"] for result in queue.messages("results")] == read
    assert position < len(read) < len(ids)


def hang_in_a_backlog(queue, orders):
    """The ids of 1,000 requests, once a worker hangs on one. `orders` are by position."""
    requests = list(map(judge_request, range(1000)))
    # The first is committed alone, so the time to load the engine changes nothing.
    for position, order in (orders | {0: "slow 1.1"}).items():
        requests[position]["request_id"] = order
    ids = queue.add(*requests)
    (queue.folder / "hang").touch()
    queue.worker(program=faulty_worker.PROGRAM, claim_idle_seconds=600)
    until(lambda: (queue.folder / "hanging").exists())
    return ids


@pytest.mark.parametrize(("order", "pending"), [("quick", 512), ("slow 1.2", 256)])
def test_only_quick_requests_are_read_ahead(queue, order, pending):
    ids = hang_in_a_backlog(queue, {200: order, 511: "hang"})
    until(lambda: queue.group()["pending"] >= pending)
    assert (queue.length("results"), queue.group()["pending"]) == (256, pending)
    (queue.folder / "hang").unlink()
    queue.drained()
    assert [result["source_id"] for result in queue.messages("results")] == ids


def test_a_batch_whose_commit_waits_behind_a_slow_request_stays_in_hand(queue):
    ids = hang_in_a_backlog(queue, {512: "hang"})
    stream = queue.stream("requests.judge")
    (entry,) = queue.redis.xpending_range(stream, "workers", ids[300], ids[300], 1)
    queue.redis.xclaim(stream, "workers", entry["consumer"], 0, [ids[300]], idle=60_000)
    until(lambda: not queue.redis.xpending_range(stream, "workers", "-", "+", 1, idle=60_000))
    (queue.folder / "hang").unlink()
    queue.drained()


def test_an_exception_rejects_one_request_and_logs_its_traceback_but_no_body(queue):
    secret = judge_request(request_id="raise")
    secret["fact_snapshot"]["id"] = "a-private-body"
    wrong = {"fact_snapshot": {"id": "s", "data": "a-private-body"}, "applied_policies": []}
    queue.add(secret, wrong, judge_request(1, request_id='line\nbreak"'))
    worker = queue.worker(program=faulty_worker.PROGRAM)

    evaluated = worker.logged("evaluated")
    (result,) = queue.messages("results")
    assert evaluated["request_id"] == 'line\nbreak"'
    assert evaluated["evaluation_hash"] == result["evaluation_hash"]
    assert [r["code"] for r in queue.messages("rejected")] == ["engine_fault", "invalid_request"]
    assert "ZeroDivisionError" in worker.logged("engine_fault")["exception"]
    assert "a-private-body" not in worker.log
    assert all(json.loads(line)["level"] for line in worker.log.splitlines())


def test_processes_are_restarted_and_end_with_their_supervisor(queue):
    supervisor = queue.start("worker", "--processes", 2)
    supervisor.logged("started", times=2)
    psutil.Process(supervisor.events("process_started")[0]["pid"]).kill()
    assert supervisor.logged("process_died")["exit_code"] == -signal.SIGKILL
    supervisor.logged("started", times=3)
    assert queue.client().ask(judge_request())["result"] == "BLOCK"
    supervisor.kill()
    until(lambda: len(supervisor.events("stopped")) == 2)


def test_a_supervisor_stops_its_processes_on_sigterm(queue):
    supervisor = queue.start("worker", processes=2)
    supervisor.logged("started", times=2)
    assert supervisor.stop() == 0
    assert len(supervisor.events("stopped")) == 2


def test_the_embedded_redis_keeps_results_across_a_restart(tmp_path):
    with Queue(f"redis://127.0.0.1:{free_port()}", tmp_path) as queue:
        worker = queue.worker("--embedded")
        result = queue.client().ask(judge_request())
        assert worker.stop() == 0
        worker = queue.worker("--embedded")
        assert queue.messages("results") == [result]
        second = queue.run("worker", "--embedded", "--data-dir", "other")
        assert second.returncode == 2
        assert "Redis did not start on port" in second.stderr
        psutil.Process(queue.redis.info()["process_id"]).kill()
        assert worker.exit_status() == 3


@pytest.mark.parametrize(
    ("arguments", "settings", "named"),
    [
        ([], {"claim_idle_seconds": "soon"}, "DEEMSTER_CLAIM_IDLE_SECONDS"),
        (["--processes", "0"], {}, "--processes"),
        ([], {"redis_url": "redis://user:hunter2@host:port"}, "DEEMSTER_REDIS_URL"),
        ([], {"redis_url": "redis://user:4711?hunter2@127.0.0.1:1"}, "percent-encoded"),
        ([], {"redis_url": "redis://:hunter2@127.0.0.1:1?ssl_ca_certs=ca.pem"}, "with rediss://"),
    ],
)
def test_a_bad_setting_is_named(queue, arguments, settings, named):
    done = queue.run("worker", *arguments, **settings)
    assert done.returncode == 2
    assert named in done.stderr
    assert "hunter2" not in done.stderr
