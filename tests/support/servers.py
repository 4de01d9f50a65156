"""Real Redis servers. The shared one is a container where a Docker engine answers."""

import os
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import redis

from deemster.service.local.server import LocalRedis

IMAGE = "redis:8"


def until(condition, seconds=60):
    """The condition's first true value. The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


class Server(LocalRedis):
    """A local server for a test that breaks it."""

    def client(self, **options):
        return redis.Redis.from_url(self.url, **options)

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def stop(self):
        if self.process:
            self.kill()


@contextmanager
def shared_server(folder):
    """The URL of a server for tests that keep to a prefix of their own."""
    if _docker_answers():
        from testcontainers.redis import RedisContainer

        with RedisContainer(IMAGE) as container:
            yield f"redis://{container.get_container_host_ip()}:{container.get_exposed_port(6379)}"
    else:
        with Server(folder) as server:
            yield server.url


def _docker_answers():
    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return False
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False
