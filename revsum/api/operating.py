"""Watch the queue, and fill it again."""

from db import monitoring, reading, requeueing, schema
from db.status import Failure, FinishedJob, Retry, Status
from revsum.api.checks import check_page, checked_id, no_product
from revsum.api.connected import Connected
from revsum.errors import public_errors
from revsum.treatment import Treatment, recipe_choice


class Operating(Connected):
    @public_errors()
    def upgrade_database(self) -> None:
        """Create or migrate the tables. SQLite does this by itself."""
        schema.upgrade(self._unchecked)

    @public_errors()
    def status(self) -> Status:
        return monitoring.read_status(self._database, self._fingerprint)

    @public_errors()
    def ping(self) -> None:
        """Raise DatabaseError unless the database answers."""
        self._database.ping()

    @public_errors()
    def recent_jobs(self, limit: int = 1000) -> list[FinishedJob]:
        """How the latest jobs ended and how long they took, newest first."""
        return monitoring.recent_jobs(self._database, limit)

    @public_errors()
    def failed(
        self, *, after: str = "", offset: int = 0, limit: int | None = None
    ) -> list[Failure]:
        """The products that have used up their attempts, in order of id."""
        check_page(offset, limit)
        return monitoring.read_failures(self._database, after and checked_id(after), limit, offset)

    @public_errors()
    def retries(
        self, product_id: str | None = None, *, after: str = "", limit: int | None = None
    ) -> list[Retry]:
        """The products that have failed an attempt and wait for their next, in order of id."""
        product_id, after = product_id and checked_id(product_id), after and checked_id(after)
        return monitoring.read_retries(self._database, product_id, after, limit)

    @public_errors()
    def requeue(
        self,
        *product_ids: str,
        failed: bool = False,
        outdated: bool = False,
        every: bool = False,
        limit: int | None = None,
        rediscover: bool = False,
        treatment: Treatment | None = None,
    ) -> list[str]:
        """Make products due again, with fresh attempts, and return their ids.

        Every job looks for further aspects, so `rediscover` changes nothing.
        """
        database, overrides = self._database, recipe_choice(treatment).overrides
        known = requeueing.known_products(database, [checked_id(each) for each in product_ids])
        if missing := [each for each in product_ids if each not in known]:
            raise no_product(missing[0])
        chosen = [*product_ids, *(reading.product_ids(database) if every else ())]
        if failed:
            chosen += requeueing.failed_products(database, limit)
        if outdated:
            chosen += requeueing.outdated_products(database, self._fingerprint, limit)
        chosen = list(dict.fromkeys(chosen))[:limit]
        requeued = requeueing.requeue(database, chosen, overrides, bulk=outdated)
        self._wake(len(requeued))
        return requeued
