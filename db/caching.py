"""A product's stored model results."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Protocol

import sqlalchemy as sa

from db.snapshot import Snapshot
from db.statements import chunks, now, upsert
from db.tables import cache, cache_sources
from db.work import WorkRow


class CachedResult(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def value(self) -> bytes: ...
    @property
    def review_ids(self) -> Collection[str]: ...


def cached_results(
    connection: sa.Connection, product_id: str, keys: Collection[str]
) -> dict[str, bytes]:
    query = sa.select(cache.c.key, cache.c.value).filter_by(product_id=product_id)
    return {
        key: value
        for chunk in chunks(keys)
        for key, value in connection.execute(query.where(cache.c.key.in_(chunk)))
    }


def store_results(
    connection: sa.Connection,
    locked: WorkRow,
    snapshot: Snapshot,
    results: Sequence[CachedResult],
    kept_until: datetime | None = None,
) -> None:
    """Cache results, except those from reviews that changed while they were computed."""
    sources = {review_id for result in results for review_id in result.review_ids}
    changed = snapshot.changed_since(connection, locked, sources)
    values, links = [], []
    for result in results:
        if changed.isdisjoint(result.review_ids):
            key = {"product_id": snapshot.product_id, "key": result.key}
            values.append({**key, "value": result.value, "kept_until": kept_until})
            links += [{**key, "review_id": each} for each in result.review_ids]
    upsert(connection, cache, values)
    upsert(connection, cache_sources, links)


def drop_results(connection: sa.Connection, product_id: str, keys: Collection[str]) -> None:
    """Except those that are kept for a later job."""
    for chunk in chunks(keys):
        is_free = sa.func.coalesce(cache.c.kept_until < now(connection), True)
        these = cache.delete().where(cache.c.product_id == product_id, cache.c.key.in_(chunk))
        connection.execute(these.where(is_free))
