"""The HTTP client for the server at the base URL. Importing this needs the `llm` extra."""

from collections.abc import AsyncIterator

from httpx2 import AsyncByteStream, AsyncClient, ReadError, Request, Response
from pydantic import SecretStr

LONGEST_RESPONSE_BYTES = 1024 * 1024

_SENT_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent"}


def client_for_server(api_key: SecretStr | None) -> AsyncClient:
    async def send_only_our_headers(request: Request) -> None:
        # OpenAI's SDK adds keys and ids from `OPENAI_*` variables, which are meant for OpenAI.
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        request.headers["accept-encoding"] = "identity"
        if api_key:
            request.headers["authorization"] = f"Bearer {api_key.get_secret_value()}"

    return AsyncClient(
        event_hooks={"request": [send_only_our_headers], "response": [_bound_body]},
        follow_redirects=False,  # a redirect would take the key and the facts somewhere else
        timeout=None,  # one deadline covers the whole exchange
    )


async def _bound_body(response: Response) -> None:
    assert isinstance(response.stream, AsyncByteStream)
    response.stream = _BoundedStream(response.stream)


class _BoundedStream(AsyncByteStream):
    def __init__(self, stream: AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > LONGEST_RESPONSE_BYTES:
                raise ReadError("The response is too long.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
