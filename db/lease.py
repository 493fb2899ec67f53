"""A worker's hold on one product. Every write checks the fencing token first."""

import logging
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, Literal, TypeVar

import sqlalchemy as sa

from db.caching import CachedResult, cached_results, drop_results, store_results
from db.connection import Database
from db.errors import DatabaseUnavailableError, LeaseLostError
from db.feed import announce
from db.forgetting import forget_words
from db.publication import Publication, Receipt
from db.publishing import replace_rows, revision_of
from db.settings import QueueSettings
from db.snapshot import Snapshot
from db.statements import now
from db.tables import attempts, work
from db.withholding import withhold_reviews
from db.work import BULK_REVIEWS, GIVEN_UP, NO_LEASE, NOTHING_DUE, WorkRow

T = TypeVar("T")
StageSeconds = Mapping[str, float]
Release = Literal["released", "yielded", "deferred"]
"""The product keeps its place in the queue, joins the backfills, or waits as for a retry."""

_OUTAGE_SECONDS = 60
_LONGEST_BACKOFF_SECONDS = 3600

logger = logging.getLogger(__name__)


class Lease:
    """Each method raises `LeaseLostError` once the product is someone else's, or gone."""

    def __init__(
        self,
        database: Database,
        settings: QueueSettings,
        *,
        product_id: str,
        recipe_id: str,
        token: int,
        attempt: int,
    ) -> None:
        self.product_id = product_id
        self.recipe_id = recipe_id
        self.attempt = attempt
        self.is_held = True
        """False once this process has ended the attempt, or has found the lease lost."""
        self.log_fields = {"product": product_id, "attempt": attempt}
        self.settings = settings
        self._database = database
        self._token = token
        self._held = sa.select(work).filter_by(product_id=product_id, lease_token=token)

    def snapshot(self) -> Snapshot:
        return self._read(Snapshot.take)

    def cached(self, keys: Collection[str]) -> dict[str, bytes]:
        return self._read(lambda connection, _: cached_results(connection, self.product_id, keys))

    def store(self, snapshot: Snapshot, results: Sequence[CachedResult]) -> None:
        self._write(lambda connection, row: store_results(connection, row, snapshot, results))

    def heartbeat(self, progress: str | None) -> None:
        def extend(connection: sa.Connection, _: WorkRow) -> None:
            expiry = now(connection) + timedelta(seconds=self.settings.lease_seconds)
            self._update(connection, lease_expires_at=expiry, progress=progress)

        self._write(extend, patience=0)

    def publish(
        self,
        snapshot: Snapshot,
        publication: Publication,
        seconds: StageSeconds,
        results: Sequence[CachedResult] = (),
        receipt: Receipt | None = None,
    ) -> Receipt:
        """Publish even if newer reviews have come: the product then stays due."""

        def publish(connection: sa.Connection, row: WorkRow) -> Receipt:
            started = time.perf_counter()
            changed = snapshot.changed_since(connection, row, snapshot.reviews)
            store_results(connection, row, snapshot, results)
            drop_results(
                connection, self.product_id, snapshot.cache_keys.difference(publication.cache_keys)
            )
            rows = replace_rows(connection, self.product_id, publication, changed, receipt)
            withhold_reviews(connection, self.product_id, snapshot.hidden_since(connection))
            backlog = row.backlog - snapshot.backlog
            left: Mapping[str, Any] = {
                "due_since": snapshot.taken_at,
                "not_before": now(connection),
                "backlog": backlog,
                "bulk": backlog > BULK_REVIEWS,
            }
            self._update(
                connection,
                done_revision=snapshot.revision,
                discovered=publication.discovered,
                fingerprint=publication.fingerprint,
                attempts=0,
                **NO_LEASE,
                **(NOTHING_DUE if row.wanted_revision == snapshot.revision else left),
            )
            gone = [snapshot.reviews[review_id].text for review_id in changed]
            forget_words(connection, self.product_id, gone)
            self._log(
                connection, "published", {**seconds, "publish": time.perf_counter() - started}
            )
            announce(connection, {self.product_id: "updated"})
            return Receipt(revision=revision_of(connection, self.product_id), rows=rows)

        written = self._write(publish)
        self.is_held = False
        return written

    def fail(self, cause: str, traceback: str, seconds: StageSeconds) -> bool:
        """Record a failure. Return whether it was the product's last attempt."""

        def fail(connection: sa.Connection, row: WorkRow) -> bool:
            was_last: bool = row.attempts >= self.settings.max_attempts
            backoff = self.settings.retry_seconds * 2 ** min(max(row.attempts - 1, 0), 20)
            retry_at = now(connection) + timedelta(seconds=min(backoff, _LONGEST_BACKOFF_SECONDS))
            after: Mapping[str, Any] = GIVEN_UP if was_last else {"not_before": retry_at}
            self._update(connection, **after, **NO_LEASE)
            self._log(connection, "failed", seconds, cause=cause, traceback=traceback)
            return was_last

        was_last = self._write(fail)
        self.is_held = False
        return was_last

    def release(self, outcome: Release, seconds: StageSeconds) -> None:
        """Give the product back and refund the attempt."""

        def release(connection: sa.Connection, row: WorkRow) -> None:
            self._update(connection, attempts=max(row.attempts - 1, 0), **NO_LEASE)
            if outcome == "yielded":
                self._update(connection, bulk=True, not_before=now(connection))
            elif outcome == "deferred":
                wait = timedelta(seconds=self.settings.retry_seconds)
                self._update(connection, not_before=now(connection) + wait)
            self._log(connection, outcome, seconds)

        self._write(release, patience=0)
        self.is_held = False

    def _update(self, connection: sa.Connection, **values: Any) -> None:
        connection.execute(work.update().filter_by(product_id=self.product_id).values(values))

    def _log(
        self, connection: sa.Connection, outcome: str, seconds: StageSeconds, **error: str
    ) -> None:
        rounded = {stage: round(each, 3) for stage, each in seconds.items()}
        entry = {"finished_at": now(connection), "outcome": outcome, "stage_seconds": rounded}
        connection.execute(attempts.update().filter_by(id=self._token).values(**entry, **error))

    def _read(self, action: Callable[[sa.Connection, WorkRow], T]) -> T:
        return self._fenced(self._database.read, self._held, action, _OUTAGE_SECONDS)

    def _write(
        self, action: Callable[[sa.Connection, WorkRow], T], patience: float = _OUTAGE_SECONDS
    ) -> T:
        locking = self._held.with_for_update(key_share=True)
        return self._fenced(self._database.write, locking, action, patience)

    def _fenced(
        self,
        transaction: Callable[[], AbstractContextManager[sa.Connection]],
        held: sa.Executable,
        action: Callable[[sa.Connection, WorkRow], T],
        patience: float,
    ) -> T:
        """Waits out a short outage, so that a restart of the database wastes no model work."""
        give_up_at, is_logged = time.monotonic() + patience, False
        while True:
            try:
                with transaction() as connection:
                    row = connection.execute(held).first()
                    if row is None:
                        self.is_held = False
                        raise LeaseLostError(self.product_id)
                    return action(connection, row)
            except DatabaseUnavailableError as error:
                if time.monotonic() >= give_up_at:
                    raise
                if not is_logged:
                    about = {**self.log_fields, "cause": str(error)}
                    logger.warning("waiting for the database", extra=about)
                    is_logged = True
                time.sleep(0.5)
