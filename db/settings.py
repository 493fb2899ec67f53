"""Where the tables live."""

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class EnvironmentSettings(BaseSettings):
    """Read from `REVSUM_*` variables, then from `.env`."""

    model_config = SettingsConfigDict(
        env_prefix="REVSUM_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )


class DatabaseSettings(EnvironmentSettings):
    database_url: str = Field(default="sqlite:///revsum.db", repr=False)
    database_schema: str | None = Field(default=None, pattern=r"^[a-z_][a-z0-9_]{0,62}$")
    """Postgres only: keeps the tables apart from another application's."""


class QueueSettings(EnvironmentSettings):
    lease_seconds: float = Field(default=60, gt=0)
    """How long a silent worker keeps its product."""
    max_attempts: int = Field(default=3, ge=1)
    retry_seconds: float = Field(default=30, ge=0)
    """The wait after a first failure. It doubles with each further one."""
