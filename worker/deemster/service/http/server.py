"""Listening, and serving until a signal comes."""

import signal
import socket
from contextlib import suppress

import structlog
import uvicorn

from deemster.engine.core.values import JsonObject
from deemster.service.http.app import create_app
from deemster.service.http.settings import HttpSettings

# With the size of a small body, this bounds the memory of all that is outside the buffer.
_MOST_CONNECTIONS = 1000


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # asyncio sets this only on sockets of its own making. Without it a reply's body waits 40 ms
    # for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(listener: socket.socket, settings: HttpSettings, standards: JsonObject) -> None:
    """Requests that are under way when SIGINT or SIGTERM comes are answered first."""
    config = uvicorn.Config(
        create_app(settings, standards),
        lifespan="on",
        limit_concurrency=_MOST_CONNECTIONS,
        log_config=None,
        log_level="warning",
        server_header=False,
    )
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    # Once it has stopped, uvicorn raises the signal again. Either one is an orderly end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        structlog.get_logger("deemster").info("http_listening", url=url, docs=f"{url}/docs")
        uvicorn.Server(config).run(sockets=[listener])
