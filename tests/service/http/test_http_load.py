"""Large, slow and unlucky requests. A suspended process stands in for a long evaluation."""

import json
import os
import select
import signal
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil
import pytest

from deemster.engine.core.limits import MAX_REQUEST_BYTES
from tests.support.http import serving

MIB = 1024 * 1024
SMALL = b'{"piece": ""}'


def padded(size):
    return SMALL.ljust(size)


@pytest.fixture(scope="module")
def server():
    with serving(DEEMSTER_HTTP_BUFFER_MIB=17, DEEMSTER_HTTP_BODY_TIMEOUT_SECONDS=3) as server:
        small = server.evaluating_processes()
        server.client.post("/evaluate", content=padded(MIB)).raise_for_status()
        (server.large_lane,) = server.evaluating_processes() - small
        yield server


@pytest.fixture
def post():
    """Send a request, and leave its reply to be read later."""
    with ExitStack() as connections:

        def post(server, path, body=None, **headers):
            connection = connections.enter_context(closing(server.connection()))
            connection.request(
                "POST", path, body, {k.replace("_", "-"): v for k, v in headers.items()}
            )
            return connection

        yield post


@contextmanager
def suspended(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def successor(server, process):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(psutil.NoSuchProcess):  # the dead one may go while it is looked at
            if others := server.evaluating_processes() - {process}:
                return others.pop()
        time.sleep(0.005)
    raise TimeoutError("no process took its place")


def answered(*connections, within=0):
    ready = select.select([connection.sock for connection in connections], [], [], within)[0]
    return [connection for connection in connections if connection.sock in ready]


@pytest.mark.parametrize("path", ["/v1/evaluations", "/evaluate", "/evaluate/batch"])
def test_a_declared_length_over_the_limit_gets_413_with_no_byte_sent(server, post, path):
    response = post(server, path, content_length=MAX_REQUEST_BYTES + 1).getresponse()
    assert response.status == 413
    assert b"wanted at most 16777216" in response.read()


def test_a_chunked_body_gets_413_before_its_end(server, post):
    connection = post(server, "/v1/evaluations", transfer_encoding="chunked")
    for size in [MIB] * 16 + [1]:
        connection.send(b"%x\r\n%s\r\n" % (size, b" " * size))
    response = connection.getresponse()
    assert (response.status, json.load(response)["code"]) == (413, "limit_exceeded")


def test_a_body_on_the_limit_is_evaluated(server):
    assert server.client.post("/v1/evaluations", content=padded(MAX_REQUEST_BYTES)).is_success


def test_a_body_that_stalls_gets_408(server, post):
    assert post(server, "/evaluate", b"{", content_length=2).getresponse().status == 408


def test_large_evaluations_do_not_stall_other_callers(server, post):
    batch = json.dumps([{"id": "a", "piece": ""}] * 100)
    with suspended(server.large_lane):
        large = [post(server, "/evaluate", padded(MIB)), post(server, "/evaluate/batch", batch)]
        for _ in range(20):
            assert server.client.post("/evaluate", content=SMALL).json()["ok"]
        assert not answered(*large)
    assert [connection.getresponse().status for connection in large] == [200, 200]


def test_a_full_buffer_turns_large_requests_away_and_lets_small_ones_in(server, post):
    with suspended(server.large_lane):
        both = [post(server, "/evaluate", padded(9 * MIB)) for _ in range(2)]
        (refused,) = answered(*both, within=60)
        response = refused.getresponse()
        assert (response.status, response.headers["Retry-After"]) == (503, "1")
        assert server.client.post("/evaluate", content=SMALL).is_success
    both.remove(refused)
    assert both[0].getresponse().status == 200
    assert server.client.post("/evaluate", content=padded(16 * MIB)).is_success


def test_a_caller_who_hangs_up_leaves_nothing_in_the_buffer(server, post):
    for _ in range(3):
        post(server, "/evaluate", padded(4 * MIB), content_length=5 * MIB).close()
    assert any(server.client.post("/evaluate", content=padded(16 * MIB)).is_success for _ in "123")


def test_a_request_outlives_its_process_and_no_process_outlives_the_server(post):
    with serving() as server:
        (first,) = server.evaluating_processes()
        first.suspend()
        connection = post(server, "/evaluate", SMALL)
        server.client.get("/healthz")
        first.kill()
        assert json.load(connection.getresponse())["ok"]

        (second,) = server.evaluating_processes()
        server.process.kill()
        # The log's pipe ends only when every process that holds it has gone.
        assert b"evaluating_process_died" in server.process.communicate(timeout=60)[1]
        assert second != first


def test_a_request_that_two_processes_die_on_gets_500_and_the_server_goes_on(post):
    token = {"authorization": "Bearer open-sesame"}
    with serving(DEEMSTER_HTTP_TOKEN="open-sesame") as server:
        (first,) = server.evaluating_processes()
        first.suspend()
        connection = post(server, "/evaluate", SMALL, **token)
        server.client.get("/healthz")
        first.kill()
        successor(server, first).kill()  # while it is still importing the engine
        response = connection.getresponse()
        assert response.status == 500
        assert "two processes died" in json.load(response)["detail"]

        assert server.client.post("/evaluate", content=SMALL).status_code == 401
        assert server.client.post("/evaluate", content=SMALL, headers=token).json()["ok"]
        paths = server.client.get("/openapi.json").json()["paths"]
        assert "500" in paths["/evaluate"]["post"]["responses"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_request_under_way_is_answered_before_the_server_stops(post, stop):
    with serving() as server:
        (process,) = server.evaluating_processes()
        with suspended(process):
            connection = post(server, "/evaluate", SMALL)
            server.client.get("/healthz")
            os.killpg(server.process.pid, stop)
        assert json.load(connection.getresponse())["ok"]
        assert server.process.wait(60) == 0
        assert not process.is_running()
