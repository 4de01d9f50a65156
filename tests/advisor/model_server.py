"""An OpenAI-compatible server on loopback, which answers as its script says."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

GOOD_REPLY = {
    "explanation": "Sessions guard every page, and their lifetime changes untested.",
    "suggested_tests": ["Check that a session past its lifetime is refused."],
}


class Response(NamedTuple):
    body: bytes
    status: int = 200
    headers: tuple = ()
    held: bool = False
    """Not sent until the server's `release` is set."""


class Received(NamedTuple):
    path: str
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def completion(message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
    return Response(json.dumps(body | {"choices": [choice]}).encode())


def says(content):
    return completion({"content": content if isinstance(content, str) else json.dumps(content)})


def fails(status, retry_after=None):
    headers = () if retry_after is None else (("Retry-After", str(retry_after)),)
    return Response(b'{"error": {"message": "words of the server"}}', status, headers)


GOOD = says(GOOD_REPLY)
HELD = GOOD._replace(held=True)


class ModelServer(ThreadingHTTPServer):
    """Gives the responses of `script` in order, and then repeats the last."""

    request_queue_size = 64

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = list(script or [GOOD])
        self.received = []
        self.release = threading.Event()
        self._arrival = threading.Condition()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()

    def take(self, request):
        with self._arrival:
            self.received.append(request)
            self._arrival.notify_all()
            return self.script.pop(0) if len(self.script) > 1 else self.script[0]

    def wait_for_requests(self, count):
        with self._arrival:
            assert self._arrival.wait_for(lambda: len(self.received) >= count, timeout=60)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.take(Received(self.path, headers, text))
        if response.held:
            self.server.release.wait()
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(response.status)
            for header in (("Content-Type", "application/json"), *response.headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.body)

    def log_message(self, *_):
        pass
