"""The workers' side of the work table: find a due product and lease it."""

import time
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.lease import Lease
from db.recipes import RecipeBody, load_recipe
from db.settings import QueueSettings
from db.statements import now
from db.tables import attempts, work
from db.work import GIVEN_UP, NO_LEASE, WorkRow, is_claimable

ATTEMPTS_KEPT = 20
"""For each product."""
_LIVE_CLAIMS_IN_A_ROW = 4
_LOST = "The worker stopped answering: it crashed, was killed, ran out of memory or was cut off."


class WorkQueue:
    """Live updates go before backfills, which still get every fifth claim."""

    def __init__(self, database: Database, settings: QueueSettings, worker: str) -> None:
        self.database = database
        self.settings = settings
        self.worker = worker
        self._live_claims = 0
        self._offered_recipe = 0
        self._passed_over_until: dict[int, float] = {}

    @property
    def passed_over(self) -> list[int]:
        return [key for key, end in self._passed_over_until.items() if end > time.monotonic()]

    def pass_over(self, seconds: float) -> None:
        """For a while, leave products of the last `next_recipe` to other workers."""
        self._passed_over_until[self._offered_recipe] = time.monotonic() + seconds

    def next_recipe(self, product_id: str | None = None) -> RecipeBody | None:
        """The recipe of what `claim` would take, so that its models can be loaded first."""
        with self.database.read() as connection:
            row = self._next(connection, now(connection), product_id, lock=False)
            if row is None:
                return None
            self._offered_recipe = row.recipe_id
            return load_recipe(connection, row.recipe_id)

    def claim(self, product_id: str | None = None) -> Lease | None:
        """Lease the next due product, or the named one whatever its backoff."""
        with self.database.write() as connection:
            moment = now(connection)
            while row := self._next(connection, moment, product_id, lock=True):
                if row.lease_token is not None:
                    lost = {"finished_at": moment, "outcome": "lost", "cause": _LOST}
                    connection.execute(attempts.update().filter_by(id=row.lease_token).values(lost))
                    if row.attempts >= self.settings.max_attempts:
                        _update(connection, row, **GIVEN_UP, **NO_LEASE)
                        continue
                self._live_claims = 0 if row.bulk else self._live_claims + 1
                return self._lease(connection, row, moment)
        return None

    def count_due(self, at_most: int, *, live_only: bool = False) -> int:
        """How many products could be claimed now."""
        with self.database.read() as connection:
            moment = now(connection)
            lanes = work.c.bulk.in_([False] if live_only else [False, True])
            due = sa.select(work.c.product_id).where(
                lanes, is_claimable(moment), work.c.not_before <= moment
            )
            counted = sa.select(sa.func.count()).select_from(due.limit(at_most).subquery())
            return connection.execute(counted).scalar_one()

    def _next(
        self, connection: sa.Connection, moment: datetime, product_id: str | None, *, lock: bool
    ) -> WorkRow | None:
        query = sa.select(work).where(is_claimable(moment)).limit(1)
        if lock:
            query = query.with_for_update(key_share=True, skip_locked=True)
        if product_id is not None:
            return connection.execute(query.filter_by(product_id=product_id)).first()
        query = query.where(work.c.not_before <= moment).order_by(work.c.not_before)
        if self.passed_over:
            query = query.where(work.c.recipe_id.not_in(self.passed_over))
        bulk_first = self._live_claims >= _LIVE_CLAIMS_IN_A_ROW
        for bulk in (bulk_first, not bulk_first):
            if row := connection.execute(query.filter_by(bulk=bulk)).first():
                return row
        return None

    def _lease(self, connection: sa.Connection, row: WorkRow, moment: datetime) -> Lease:
        # Count the attempt now: a killed process runs no handler.
        number = row.attempts + 1
        started = attempts.insert().values(
            product_id=row.product_id, number=number, worker=self.worker, started_at=moment
        )
        token = connection.execute(started.returning(attempts.c.id)).scalar_one()
        expiry = moment + timedelta(seconds=self.settings.lease_seconds)
        _update(
            connection,
            row,
            attempts=number,
            lease_token=token,
            lease_expires_at=expiry,
            progress=None,
        )
        its = attempts.c.product_id == row.product_id
        newest = sa.select(attempts.c.id).where(its).order_by(attempts.c.id.desc())
        oldest_kept = newest.offset(ATTEMPTS_KEPT - 1).limit(1).scalar_subquery()
        connection.execute(attempts.delete().where(its, attempts.c.id < oldest_kept))
        return Lease(
            self.database, self.settings, product_id=row.product_id, token=token, attempt=number
        )


def _update(connection: sa.Connection, row: WorkRow, **values: Any) -> None:
    connection.execute(work.update().filter_by(product_id=row.product_id).values(values))
