"""/healthz, /readyz and /metrics, on a thread that does not depend on the consume loop."""

import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from deemster.service.board import Row
from deemster.service.settings import ConsumerSettings
from deemster.streams.errors import SetupError


@contextmanager
def probes(settings: ConsumerSettings, rows: Sequence[Row]) -> Iterator[None]:
    if settings.metrics_port is None:
        yield
        return

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in settings.metrics_host else socket.AF_INET

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, text = _respond(self.path.partition("?")[0], settings, rows)
            body = text.encode()
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """A line per probe would drown the log."""

    try:
        server = Server((settings.metrics_host, settings.metrics_port), Handler)
    except OSError as error:
        address = f"{settings.metrics_host}:{settings.metrics_port}"
        raise SetupError(f"Cannot serve metrics on {address}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _respond(path: str, settings: ConsumerSettings, rows: Sequence[Row]) -> tuple[HTTPStatus, str]:
    match path:
        case "/healthz":
            still = time.monotonic() - min(row["beat"] for row in rows)
            if still > settings.stuck_seconds:
                return (
                    HTTPStatus.SERVICE_UNAVAILABLE,
                    f"a consume loop is stuck for {still:.0f} s\n",
                )
            return HTTPStatus.OK, "ok\n"
        case "/readyz":
            if not all(row["connected"] for row in rows):
                return HTTPStatus.SERVICE_UNAVAILABLE, "Redis is not usable; the log says why\n"
            return HTTPStatus.OK, "paused\n" if any(row["paused"] for row in rows) else "ok\n"
        case "/metrics":
            from deemster.service.metrics import exposition  # only a scraped process pays for it

            return HTTPStatus.OK, exposition(settings, rows)
    return HTTPStatus.NOT_FOUND, "try /healthz, /readyz or /metrics\n"
