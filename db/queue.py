"""The workers' side of the work table: find a due product and lease it."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.lease import Lease
from db.recipes import RecipeBody, load_recipe
from db.settings import QueueSettings
from db.statements import now
from db.tables import attempts, reviews, work, workers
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

    def next_recipe(self, among: Sequence[str] | None = None) -> RecipeBody | None:
        """The recipe of what `claim` would take, so that its models can be loaded first."""
        with self.database.read() as connection:
            row = self._next(connection, now(connection), among, lock=False)
            if row is None:
                return None
            self._offered_recipe = row.recipe_id
            return load_recipe(connection, row.recipe_id)

    def claim(self, product_id: str | None = None) -> Lease | None:
        """Lease the next due product, or the named one whatever its backoff."""
        leases = self.claim_several(1, 0, None if product_id is None else [product_id])
        return next(iter(leases), None)

    def claim_several(
        self, most_products: int, most_reviews: int, among: Sequence[str] | None = None
    ) -> list[Lease]:
        """Lease the next due product, and others with its recipe while their reviews are few.

        `among` names those to choose from, whatever their backoff.
        """
        with self.database.write() as connection:
            moment = now(connection)
            while row := self._next(connection, moment, among, lock=True):
                if row.lease_token is not None:
                    lost = {"finished_at": moment, "outcome": "lost", "cause": _LOST}
                    connection.execute(attempts.update().filter_by(id=row.lease_token).values(lost))
                    if row.attempts >= self.settings.max_attempts:
                        _update(connection, row, **GIVEN_UP, **NO_LEASE)
                        continue
                self._live_claims = 0 if row.bulk else self._live_claims + 1
                rows = [row]
                # One product's crash costs the others an attempt, so they must have a second.
                if most_products > 1 and self.settings.max_attempts > 1:
                    rows += _company(connection, row, moment, most_products, most_reviews, among)
                return [self._lease(connection, each, moment) for each in rows]
        return []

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
        self,
        connection: sa.Connection,
        moment: datetime,
        among: Sequence[str] | None,
        *,
        lock: bool,
    ) -> WorkRow | None:
        query = sa.select(work).where(is_claimable(moment)).limit(1)
        if lock:
            query = query.with_for_update(key_share=True, skip_locked=True)
        if among is not None:
            rows = (connection.execute(query.filter_by(product_id=each)).first() for each in among)
            return next(filter(None, rows), None)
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
            self.database,
            self.settings,
            product_id=row.product_id,
            recipe_id=row.recipe_id,
            token=token,
            attempt=number,
        )


def _company(
    connection: sa.Connection,
    first: WorkRow,
    moment: datetime,
    most_products: int,
    most_reviews: int,
    among: Sequence[str] | None,
) -> list[WorkRow]:
    """A product that has been tried before goes alone, so that it spoils no second batch."""
    if first.attempts or first.lease_token or first.not_before > first.due_since:
        return []
    room = most_reviews - _size(connection, first, most_reviews)
    if room <= 0:
        return []
    query = sa.select(work).where(
        is_claimable(moment),
        work.c.attempts == 0,
        work.c.lease_token.is_(None),
        work.c.not_before <= work.c.due_since,
        work.c.recipe_id == first.recipe_id,
        work.c.product_id != first.product_id,
    )
    if among is None:
        query = query.filter_by(bulk=first.bulk).order_by(work.c.not_before)
        most_products = _fair_share(connection, query, moment, most_products)
    else:
        query = query.where(work.c.product_id.in_(among))
    locking = query.limit(most_products - 1).with_for_update(key_share=True, skip_locked=True)
    company = []
    for row in connection.execute(locking).all():
        if (size := _size(connection, row, room + 1)) <= room:
            company.append(row)
            room -= size
    return company


def _fair_share(
    connection: sa.Connection, waiting: sa.Select[*tuple[Any, ...]], moment: datetime, most: int
) -> int:
    """Of a short queue, other workers get their part."""
    is_working = (workers.c.alive_until > moment) & workers.c.problem.is_(None)
    fleet = connection.scalar(sa.select(sa.func.count()).where(is_working)) or 1
    counted = sa.select(sa.func.count()).select_from(waiting.limit(most * fleet).subquery())
    return min(1 + connection.execute(counted).scalar_one() // fleet, most)


def _size(connection: sa.Connection, row: WorkRow, at_most: int) -> int:
    its = sa.select(reviews.c.review_id).filter_by(product_id=row.product_id).limit(at_most)
    return connection.execute(sa.select(sa.func.count()).select_from(its.subquery())).scalar_one()


def _update(connection: sa.Connection, row: WorkRow, **values: Any) -> None:
    connection.execute(work.update().filter_by(product_id=row.product_id).values(values))
