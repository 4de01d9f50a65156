import pytest

from deemster.client import UnavailableError
from tests.support.queue import Queue
from tests.support.requests import judge_request
from tests.support.servers import Server, until


class Sentinel(Server):
    def command(self):
        program, *_ = super().command()
        configuration = self.folder / "sentinel.conf"
        configuration.write_text("\n".join(["bind 127.0.0.1", f"port {self.port}", *self.options]))
        return [program, str(configuration), "--sentinel"]

    def is_ready(self, log):
        return "+monitor" in log


def test_a_failover_loses_nothing_that_a_replica_confirmed(start_server, tmp_path):
    primary = start_server("--repl-diskless-sync-delay", 0)
    replicas = [
        start_server(
            "--replicaof", "127.0.0.1", primary.port, "--repl-diskless-sync-delay", 0, *rest
        )
        for rest in ([], ["--replica-priority", 0])
    ]
    until(lambda: all(r.client().info()["master_link_status"] == "up" for r in replicas))
    sentinel = start_server(
        f"sentinel monitor main 127.0.0.1 {primary.port} 1",
        "sentinel down-after-milliseconds main 2000",
        "sentinel failover-timeout main 5000",
        kind=Sentinel,
    )
    until(lambda: len(sentinel.client().sentinel_slaves("main")) == 2)
    absent = start_server()
    absent.kill()
    url = f"redis+sentinel://127.0.0.1:{absent.port},127.0.0.1:{sentinel.port}/main"

    with Queue(url, tmp_path, claim_idle_seconds=0.5) as queue:
        worker = queue.worker(wait_replicas=1)
        client = queue.client(wait_replicas=2)
        client.publish_many(map(judge_request, range(2000)))
        primary.kill()
        # Sentinel is asked, because a promotion closes the connections to the replica.
        until(lambda: sentinel.client().sentinel_master("main")["port"] == replicas[0].port)

        after = queue.client()
        assert until(lambda: _answer_if_possible(after))["result"] == "PASS"
        promoted = Queue(replicas[0].url, tmp_path)
        promoted.drained()
        numbers = [result["subject"]["pr_number"] for result in promoted.messages("results")]
        assert sorted(numbers) == list(range(2001))
        assert worker.events("redis_recovered")
        with pytest.raises(UnavailableError, match="of 2 replicas confirmed"):
            client.publish(judge_request())


def _answer_if_possible(client):
    try:
        return client.ask(judge_request(2000))
    except UnavailableError:
        return None
