"""What every process that talks to the queue is told. Each is a `DEEMSTER_*` variable."""

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from deemster.streams.address import Address, parse_address
from deemster.streams.names import MAX_PARTITIONS


class Settings(BaseSettings):
    """Where the queue is. Arguments win over the environment."""

    model_config = SettingsConfigDict(
        env_prefix="DEEMSTER_",
        env_ignore_empty=True,
        frozen=True,
        hide_input_in_errors=True,
        allow_inf_nan=False,
    )

    redis_url: SecretStr = Field(
        SecretStr("redis://127.0.0.1:6379"),
        description="A server, a Cluster node, or Sentinels as redis+sentinel://HOSTS/SERVICE.",
    )
    prefix: str = Field(
        "evaluation", pattern=r"^[^\s{}]+$", description="What the name of every key starts with."
    )
    partitions: int = Field(
        1, ge=1, le=MAX_PARTITIONS, description="How many sets of streams the topics spread over."
    )
    wait_replicas: int = Field(
        0, ge=0, description="How many replicas must confirm each write. Not on Cluster."
    )
    claim_idle_seconds: float = Field(
        30, gt=0, description="How long a dead consumer's entries wait before another takes them."
    )
    max_request_backlog: int = Field(
        200_000, ge=1, description="The unanswered requests in a stream at which a client refuses."
    )

    @field_validator("redis_url")
    @classmethod
    def _is_an_address(cls, url: SecretStr) -> SecretStr:
        parse_address(url.get_secret_value())
        return url

    @property
    def address(self) -> Address:
        return parse_address(self.redis_url.get_secret_value())
