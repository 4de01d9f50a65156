"""The settings of `deemster serve`: flags, or DEEMSTER_HTTP_* variables."""

from ipaddress import ip_address
from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class HttpSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DEEMSTER_HTTP_", env_ignore_empty=True, frozen=True
    )

    host: str = Field("127.0.0.1", min_length=1, description="Beyond loopback, it needs a token.")
    port: int = Field(8000, ge=0, le=65535, description="0 takes any free port.")
    thresholds: Path | None = Field(None, description="The thresholds file for /evaluate.")
    banks: Path | None = Field(None, description="The banks for /evaluate: a file, or a folder.")
    token: SecretStr = Field(SecretStr(""), description="The bearer token that callers must send.")
    processes: int = Field(
        2, ge=1, le=256, description="For small requests, and as many again for large ones."
    )
    buffer_mib: int = Field(
        128, ge=16, description="What all large bodies may take up while they arrive, wait and run."
    )
    body_timeout_seconds: float = Field(
        60, gt=0, allow_inf_nan=False, description="How long a body may take to arrive."
    )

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
