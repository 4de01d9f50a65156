"""Whatever happens to Redis, the worker says so, backs off and carries on, or exits non-zero."""

import json
import shutil
from contextlib import closing, suppress

import pytest
import redis

from deemster.streams.group_reader import MAX_CRASHES
from tests.support.proxy import ReplyLoser
from tests.support.requests import judge_request
from tests.support.servers import until


def test_redis_is_down_at_the_start(server, own_queue):
    server.kill()
    worker = own_queue.start("worker")
    assert "unreachable" in worker.logged("redis_unavailable")["cause"]
    server.start()
    assert own_queue.client().ask(judge_request())["result"] == "BLOCK"
    assert worker.stop() == 0


def test_sigterm_is_obeyed_while_redis_is_down(server, own_queue):
    worker = own_queue.worker()
    server.kill()
    worker.logged("redis_unavailable")
    assert worker.stop() == 0


def test_the_worker_gives_up_when_told_to(server, own_queue):
    worker = own_queue.worker(give_up_seconds=0.5)
    server.kill()
    assert worker.exit_status() == 3
    assert "unreachable" in worker.logged("cannot_continue")["cause"]


def test_a_restart_with_its_data_keeps_requests_and_marks(server, own_queue):
    worker = own_queue.worker(claim_idle_seconds=0.5)
    own_queue.client().ask(judge_request())
    own_queue.add(*map(judge_request, range(1, 500)))
    server.kill()
    worker.logged("redis_unavailable")
    server.start()
    own_queue.add(judge_request())
    own_queue.drained()
    assert own_queue.length("results") == 500
    assert own_queue.length("rejected") == 0


@pytest.mark.parametrize("loss", ["restart", "flush"])
def test_groups_are_recreated_after_a_loss_of_data(server, own_queue, loss):
    worker = own_queue.worker()
    if loss == "flush":
        own_queue.redis.flushall()
    else:
        server.kill()
        shutil.rmtree(server.folder)
        server.start()
    assert own_queue.client().ask(judge_request())["result"] == "BLOCK"
    worker.logged("groups_recreated")


def test_a_read_only_server_is_waited_out_without_spinning(start_server, own_queue):
    worker = own_queue.worker()
    gone = start_server()
    gone.kill()
    own_queue.redis.replicaof("127.0.0.1", gone.port)
    until(lambda: any("read-only" in e["cause"] for e in worker.events("redis_unavailable")))

    def refusals():
        return own_queue.redis.info("errorstats").get("errorstat_READONLY", {"count": 0})["count"]

    # A loop that spins makes thousands of attempts a second, so it could not be caught near 10.
    assert until(lambda: (count := refusals()) >= 10 and count) < 40
    own_queue.redis.replicaof("NO", "ONE")
    assert own_queue.client().ask(judge_request())["result"] == "BLOCK"
    worker.logged("redis_recovered")


def test_a_backlog_drains_at_maxmemory(own_queue):
    used = own_queue.redis.info("memory")["used_memory"]
    own_queue.redis.config_set("maxmemory", used + 4_000_000)
    published = 0
    with suppress(redis.OutOfMemoryError):
        while True:
            data = json.dumps(judge_request(published, padding="x" * 20_000))
            own_queue.redis.xadd("evaluation.requests.judge", {"data": data})
            published += 1
    own_queue.redis.config_set("maxmemory", used + 3_000_000)
    refused = own_queue.run("submit", "-", stdin=json.dumps(judge_request()))
    assert (refused.returncode, "maxmemory" in refused.stderr) == (3, True)

    worker = own_queue.worker()
    assert len(own_queue.messages("results", at_least=published)) == published
    worker.logged("redis_at_maxmemory")
    until(lambda: own_queue.redis.info("memory")["used_memory"] < used + 2_500_000)
    assert own_queue.client().ask(judge_request(1))["result"] == "PASS"


def test_a_commit_whose_reply_is_lost_is_not_repeated(server, own_queue):
    own_queue.add(judge_request(), "garbage")
    with closing(ReplyLoser(server.port, b"evaluation_hash")) as proxy:
        worker = own_queue.worker(redis_url=proxy.url)
        worker.logged("already_answered", times=2)
        assert proxy.lost.is_set()
    assert (own_queue.length("results"), own_queue.length("rejected")) == (1, 1)


def test_a_commit_that_fails_in_the_background_is_repeated(server, own_queue):
    requests = list(map(judge_request, range(1500)))
    requests[600]["request_id"] = "lose-this-reply"
    ids = own_queue.add(*requests)
    with closing(ReplyLoser(server.port, b"lose-this-reply")) as proxy:
        own_queue.worker(redis_url=proxy.url)
        own_queue.drained()
        assert proxy.lost.is_set()
    assert [result["source_id"] for result in own_queue.messages("results")] == ids


def test_a_failing_publish_sets_no_mark_and_blames_no_request(own_queue):
    own_queue.add(judge_request())
    own_queue.redis.execute_command("ACL", "SETUSER", "default", "-xadd")
    for _ in range(MAX_CRASHES + 1):  # more often than a request may kill
        worker = own_queue.start("worker", claim_idle_seconds=0.01)
        assert worker.exit_status() == 2
    own_queue.redis.execute_command("ACL", "SETUSER", "default", "+xadd")
    own_queue.worker(claim_idle_seconds=0.01)
    own_queue.drained()
    assert (own_queue.length("results"), own_queue.length("rejected")) == (1, 0)


@pytest.mark.parametrize("processes", [1, 2])
def test_a_key_of_the_wrong_type_ends_the_worker(queue, processes):
    queue.redis.set(queue.stream("requests.scoring"), "in the way")
    worker = queue.start("worker", processes=processes)
    assert worker.exit_status() == 2
    assert queue.stream("requests.scoring") in worker.logged("cannot_continue")["cause"]
