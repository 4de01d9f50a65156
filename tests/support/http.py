"""`deemster serve` as a real process, on a free port of the loopback address."""

import json
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

import httpx
import psutil

from tests.support.commands import DEEMSTER, environment


class HttpServer:
    def __init__(self, process, client):
        self.process, self.client = process, client

    def connection(self):
        """For a test that decides when each byte is sent, and when the reply is read."""
        return HTTPConnection(self.client.base_url.host, self.client.base_url.port, timeout=60)

    def evaluating_processes(self):
        children = psutil.Process(self.process.pid).children()
        return {child for child in children if "spawn_main" in " ".join(child.cmdline())}


@contextmanager
def serving(*options, **variables):
    command = [*DEEMSTER, "serve", "--port=0", "--processes=1", *map(str, options)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment(**variables), start_new_session=True
    ) as process:
        try:
            url = json.loads(process.stderr.readline())["url"]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.get("/healthz").raise_for_status()
                yield HttpServer(process, client)
        finally:
            process.terminate()
            log = process.communicate(timeout=60)[1].decode()
    assert "Traceback" not in log, log
