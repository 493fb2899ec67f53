"""What every part of the API works with: the database, the models and the broker."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from db import schema
from db.connection import Database
from db.recipes import RecipeBody
from db.settings import DatabaseSettings, QueueSettings
from db.urls import parse_url
from producer.settings import BrokerSettings
from producer.wake import Waker
from revsum.errors import public_errors
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import Recipe
from worker.settings import ModelSettings

if TYPE_CHECKING:
    from worker.jobs.refresh import Refresher


class Connected:
    @public_errors()
    def __init__(
        self,
        database_url: str | None = None,
        *,
        database_schema: str | None = None,
        broker_url: str | None = None,
        device: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        where = DatabaseSettings(
            **_given(database_url=database_url, database_schema=database_schema)
        )
        self._unchecked = Database(where.database_url, where.database_schema)
        self.database_name = _name_of(self._unchecked, where.database_url)
        """The absolute path of a SQLite file, or Postgres's URL without its password."""
        self._broker_url = BrokerSettings(**_given(broker_url=broker_url)).broker_url
        self._models = ModelSettings(**_given(device=device)).choice()
        self._progress = progress or Progress()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._unchecked.close()

    @cached_property
    def _database(self) -> Database:
        schema.require_current(self._unchecked)
        return self._unchecked

    @cached_property
    def _holder(self) -> ModelHolder:
        return ModelHolder(self._models)

    @cached_property
    def _refresher(self) -> "Refresher":
        from db.queue import WorkQueue
        from worker.jobs.refresh import Refresher
        from worker.process.shift import worker_name

        queue = WorkQueue(self._database, QueueSettings(), worker_name(os.getpid()))
        return Refresher(queue=queue, holder=self._holder, progress=self._progress)

    @cached_property
    def _waker(self) -> Waker | None:
        return Waker(self._broker_url) if self._broker_url else None

    def _wake(self, due_products: int) -> None:
        if due_products and self._waker:
            self._waker.wake(due_products)

    def _fingerprint(self, body: RecipeBody) -> str:
        return Recipe.from_stored(body).fingerprint(self._models.fingerprint)


def _name_of(database: Database, url: str) -> str:
    if database.is_sqlite:
        return str(Path(parse_url(url).database or "").resolve())
    return f"{database.name}, schema {database.schema}" if database.schema else database.name


def _given(**settings: object) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}
