"""The bearer token. It is checked before any of a body is read."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

_BEARER = HTTPBearer(auto_error=False, description="The server's DEEMSTER_HTTP_TOKEN.")


def token_check(token: str) -> Callable[..., Awaitable[None]]:
    """A FastAPI dependency that answers 401 to any request without the token."""
    wanted = _digest(token.encode(errors="surrogateescape"))

    async def check(sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> None:
        # Starlette reads headers as Latin-1, so this gives back the bytes that were sent.
        found = _digest(sent.credentials.encode("latin-1") if sent else b"")
        if not hmac.compare_digest(found, wanted):
            detail = "wanted the server's token, as the header Authorization: Bearer TOKEN"
            raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    return check


def _digest(token: bytes) -> bytes:
    """Digests are all of one length, so comparing them does not give away the token's."""
    return hashlib.sha256(token).digest()
