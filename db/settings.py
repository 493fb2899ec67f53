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
