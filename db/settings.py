"""Where the tables live."""

from pydantic import Field
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from db.env_file import PREFIX, read_env_file


class EnvironmentSettings(BaseSettings):
    """Read from `REVSUM_*` variables, then from `.env`."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, read_env_file())


class DatabaseSettings(EnvironmentSettings):
    database_url: str = Field(default="sqlite:///revsum.db", repr=False)
    database_schema: str | None = Field(default=None, pattern=r"^[a-z_][a-z0-9_]{0,62}$")
    """Postgres only: keeps the tables apart from another application's."""


class HistorySettings(EnvironmentSettings):
    history_length: int = Field(default=10, ge=0, le=1000)
    """How many earlier texts each summary keeps."""


class QueueSettings(HistorySettings):
    """With the history's, so that a bad value stops a worker and fails no product."""

    lease_seconds: float = Field(default=60, gt=0)
    """How long a silent worker keeps its product."""
    max_attempts: int = Field(default=3, ge=1)
    retry_seconds: float = Field(default=30, ge=0)
    """The wait after a first failure. It doubles with each further one."""
