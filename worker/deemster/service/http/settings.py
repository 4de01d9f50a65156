"""The settings of `deemster serve`: flags, or DEEMSTER_HTTP_* variables."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

PREFIX = "DEEMSTER_HTTP_"


class HttpSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    thresholds: Path | None = None
    banks: Path | None = None
    token: SecretStr = SecretStr("")
    processes: Annotated[int, Field(ge=1, le=256)] = 2
    """For small requests, and as many again for large ones."""
    buffer_mib: Annotated[int, Field(ge=16)] = 128
    """What the bodies of all large requests may take up while they arrive, wait and run."""
    body_timeout_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 60

    @property
    def bearer_token(self) -> str:
        """Empty if there is none. A token that was kept in a file often ends in a newline."""
        return self.token.get_secret_value().strip()

    @property
    def is_exposed(self) -> bool:
        """Whether other machines could have pieces evaluated without a token."""
        return not self.bearer_token and not _is_loopback(self.host)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
