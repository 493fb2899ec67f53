"""Operators' orders to withhold text. They outlast jobs, rebuilds and even a delete."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from db.connection import Database
from db.feed import announce
from db.removal import published
from db.statements import now, upsert
from db.tables import hides, products
from db.withholding import apply_hides, withhold_reviews
from db.work import WorkRow, lock, make_due


@dataclass(frozen=True, kw_only=True, slots=True)
class Hide:
    """With neither an aspect nor a review, it covers the whole product."""

    product_id: str
    aspect: str | None
    review_id: str | None
    reason: str
    hidden_at: datetime


def hide(database: Database, product_id: str, aspect: str, review_id: str, reason: str) -> None:
    with database.write() as connection:
        locked = lock(connection, [product_id], create=True)
        key = {"product_id": product_id, "aspect": aspect, "review_id": review_id}
        row = {**key, "reason": reason, "hidden_at": now(connection)}
        upsert(connection, hides, [row], replace=["reason"])
        apply_hides(connection, product_id)
        # A worker rewrites, from other reviews, the summaries that quoted this one.
        if review_id:
            withhold_reviews(connection, product_id, [review_id])
            _requeue(connection, locked, product_id)
        announce(connection, dict.fromkeys(published(connection, [product_id]), "updated"))


def unhide(database: Database, product_id: str, aspect: str, review_id: str) -> bool:
    """Return whether there was such a hide. The text comes back with the product's next job."""
    with database.write() as connection:
        locked = lock(connection, [product_id])
        key = {"product_id": product_id, "aspect": aspect, "review_id": review_id}
        if not connection.execute(hides.delete().filter_by(**key)).rowcount:
            return False
        _requeue(connection, locked, product_id)
    return True


def read_hides(database: Database, product_id: str | None = None) -> list[Hide]:
    query = sa.select(hides).order_by(*hides.primary_key)
    if product_id is not None:
        query = query.filter_by(product_id=product_id)
    with database.read() as connection:
        return [
            Hide(
                product_id=row.product_id,
                aspect=row.aspect or None,
                review_id=row.review_id or None,
                reason=row.reason,
                hidden_at=row.hidden_at,
            )
            for row in connection.execute(query)
        ]


def _requeue(connection: sa.Connection, locked: dict[str, WorkRow], product_id: str) -> None:
    if connection.scalar(sa.select(sa.exists().where(products.c.product_id == product_id))):
        make_due(connection, locked, {product_id: 0})
