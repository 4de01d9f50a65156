"""Starting and stopping a Redis server on loopback."""

import ctypes
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

from deemster.service.local.install import ensure_server
from deemster.streams.errors import SetupError

DURABLE = ("--appendonly", "yes", "--appendfsync", "always")

_START_SECONDS = 120.0  # a large append-only file takes a while to load
_PR_SET_PDEATHSIG = 1


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def end_with_parent() -> None:
    """Run in a child before it starts, so that it does not outlive a parent that is killed."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


class LocalRedis:
    """A server that keeps its files in `folder`. Without `options`, it saves nothing."""

    def __init__(
        self, folder: Path, *options: str, port: int | None = None, program: Path | None = None
    ) -> None:
        self.folder, self.options = folder.resolve(), options
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._program = program or ensure_server()
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        log = self.folder / "redis.log"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            output = log.open("wb")
        except OSError as error:
            raise SetupError(f"Cannot keep data in {self.folder}: {error.strerror}") from None
        with output:
            self.process = subprocess.Popen(
                self.command(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # Ctrl-C must reach the workers first
                preexec_fn=end_with_parent,
            )
        # Its own log, and not a ping: another server could be the one that answers on this port.
        deadline = time.monotonic() + _START_SECONDS
        while not self.is_ready(log.read_text(errors="replace")):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                last = "\n".join(log.read_text(errors="replace").splitlines()[-3:])
                raise SetupError(f"Redis did not start on port {self.port}:\n{last}")
            time.sleep(0.01)

    def command(self) -> list[str]:
        listen = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [str(self._program), *listen, "--save", "", *self.options]

    def is_ready(self, log: str) -> bool:
        return "Ready to accept connections" in log

    def stop(self) -> None:
        if self.process is None:
            return
        self.process.terminate()
        try:
            self.process.wait(timeout=15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
