"""Where wake-ups go."""

from pydantic import Field

from db.settings import EnvironmentSettings


class BrokerSettings(EnvironmentSettings):
    broker_url: str | None = Field(default=None, pattern=r"^rediss?://", repr=False)
    """Redis. With none, workers poll the table."""
