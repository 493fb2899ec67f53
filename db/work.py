"""The writers' side of the work table: lock products, and make them due."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from db.statements import chunks, now, upsert
from db.tables import work

WorkRow = sa.Row[*tuple[Any, ...]]

BULK_REVIEWS = 100
"""More changes than this, in one batch or waiting on one product, are a backfill."""

NO_LEASE = {"lease_token": None, "lease_expires_at": None, "progress": None}
# With no time, failed products lie outside the part of the index that claims read.
GIVEN_UP = {"failed": True, "not_before": None}
NOTHING_DUE = {"due_since": None, "not_before": None, "backlog": 0, "bulk": False}


def is_claimable(moment: datetime) -> sa.ColumnElement[bool]:
    """Behind, not failed and not leased. Callers decide whether to wait out the backoff."""
    unleased = work.c.lease_expires_at.is_(None) | (work.c.lease_expires_at <= moment)
    return work.c.due_since.is_not(None) & ~work.c.failed & unleased


def state_at(moment: datetime) -> sa.ColumnElement[str]:
    """Every product is in exactly one state."""
    return sa.case(
        (work.c.failed, "failed"),
        (work.c.lease_expires_at > moment, "running"),
        (work.c.due_since.is_not(None), "due"),
        else_="current",
    )


def lock(
    connection: sa.Connection, product_ids: Iterable[str], *, create: bool = False
) -> dict[str, WorkRow]:
    """Lock work rows, in sorted order so that concurrent batches cannot deadlock."""
    ordered = sorted(set(product_ids))
    if create:
        upsert(connection, work, [{"product_id": product_id} for product_id in ordered])
    query = sa.select(work).order_by(work.c.product_id).with_for_update(key_share=True)
    return {
        row.product_id: row
        for chunk in chunks(ordered)
        for row in connection.execute(query.where(work.c.product_id.in_(chunk)))
    }


def make_due(
    connection: sa.Connection,
    rows: Mapping[str, WorkRow],
    changed_reviews: Mapping[str, int],
    *,
    bulk: bool = False,
) -> None:
    """Raise the wanted revision of the locked products that `changed_reviews` names."""
    if not changed_reviews:
        return
    moment = now(connection)
    bulk = bulk or sum(changed_reviews.values()) > BULK_REVIEWS
    updates = []
    for product_id, count in changed_reviews.items():
        row = rows[product_id]
        backlog = row.backlog + count
        waiting_live = row.due_since is not None and not row.bulk
        updates.append(
            {
                "product_id": product_id,
                "wanted_revision": row.wanted_revision + 1,
                "backlog": backlog,
                "bulk": backlog > BULK_REVIEWS or (bulk and not waiting_live),
                "due_since": row.due_since or moment,
                "not_before": row.not_before or moment,
                # The change may have removed what broke the product, so it earns one more try.
                "attempts": row.attempts - 1 if row.failed else row.attempts,
                "failed": False,
            }
        )
    upsert(connection, work, updates, replace=list(updates[0])[1:])
