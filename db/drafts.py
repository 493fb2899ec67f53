"""A job's reads and writes with no lease. Only model results stay."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from db.caching import CachedResult, cached_results, store_results
from db.connection import Database
from db.editing.texts import Group
from db.publication import Publication
from db.publishing import replace_rows
from db.snapshot import Snapshot
from db.statements import chunks
from db.tables import cache, products, summaries, work
from db.work import WorkRow, lock

KEPT = timedelta(days=7)


class ProductGoneError(Exception):
    """The product was deleted while it was being drafted."""


@dataclass(frozen=True, kw_only=True, slots=True)
class SummaryVersion:
    """A summary as it is published, or as it would be."""

    text: str | None
    review_count: int
    positive_count: int
    negative_count: int
    pin: str | None


class Rehearsal(NamedTuple):
    product_name: str | None
    published: Mapping[Group, SummaryVersion]
    draft: Mapping[Group, SummaryVersion]


class Draft:
    """One product as it stood when this was made. Its results are the pipeline's cache."""

    def __init__(self, database: Database, product_id: str) -> None:
        self.used_keys: set[str] = set()
        self._database = database
        self._product_id = product_id
        with database.read() as connection:
            self._product(connection)
            row = connection.execute(sa.select(work).filter_by(product_id=product_id)).one()
            self.snapshot = Snapshot.take(connection, row)
        self._kept_until = self.snapshot.taken_at + KEPT

    def get(self, keys: Collection[str]) -> Mapping[str, bytes]:
        self.used_keys.update(keys)
        with self._database.read() as connection:
            return cached_results(connection, self._product_id, keys)

    def put(self, entries: Sequence[CachedResult], *, more_to_come: bool) -> None:
        with self._locked() as (connection, row):
            store_results(connection, row, self.snapshot, entries, self._kept_until)

    def rehearse(self, publication: Publication) -> Rehearsal | None:
        """None if one of its reviews has been edited, deleted or hidden meanwhile.

        It publishes and rolls back, so that hides and the shop's edits act just as in a job.
        """
        snapshot, product_id = self.snapshot, self._product_id
        with self._locked() as (connection, row):
            changed = snapshot.changed_since(connection, row, snapshot.reviews)
            if changed or snapshot.hidden_since(connection):
                return None
            # Results that were there already are wanted too, and a job in between may not use them.
            keeping = cache.update().filter_by(product_id=product_id)
            for chunk in chunks(self.used_keys):
                these = keeping.where(cache.c.key.in_(chunk))
                connection.execute(these.values(kept_until=self._kept_until))
            published = self._versions(connection)
            trial = connection.begin_nested()
            replace_rows(connection, product_id, publication, ())
            draft = self._versions(connection)
            trial.rollback()
            return Rehearsal(self._product(connection).name, published, draft)

    @contextmanager
    def _locked(self) -> Iterator[tuple[sa.Connection, WorkRow]]:
        with self._database.write() as connection:
            row = lock(connection, [self._product_id])[self._product_id]
            # Deleting a whole product leaves its work row, at the same revision.
            self._product(connection)
            yield connection, row

    def _product(self, connection: sa.Connection) -> WorkRow:
        row = connection.execute(products.select().filter_by(product_id=self._product_id)).first()
        if row is None:
            raise ProductGoneError("It was deleted meanwhile.")
        return row

    def _versions(self, connection: sa.Connection) -> dict[Group, SummaryVersion]:
        names = [each.name for each in fields(SummaryVersion)]
        query = summaries.select().filter_by(product_id=self._product_id)
        return {
            (row["aspect"], row["rating"]): SummaryVersion(**{name: row[name] for name in names})
            for row in connection.execute(query).mappings()
        }
