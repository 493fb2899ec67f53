"""Operators' orders to withhold text. They outlast jobs, rebuilds and even a delete."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.editing import retracting
from db.editing.applying import republish
from db.editing.aspect_names import AspectNames
from db.editing.repeating import hidden_words
from db.feed import announce
from db.removal import published
from db.statements import now, upsert
from db.tables import hides, products
from db.withholding import apply_hides
from db.work import WorkRow, lock, make_due


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Hide:
    """With neither an aspect nor a review, it covers the whole product."""

    product_id: str
    """The product's id."""
    aspect: str | None
    """The aspect whose texts are withheld, if only one's."""
    review_id: str | None
    """The review whose words are withheld, if only one's."""
    reason: str
    """As the operator gave it."""
    hidden_at: datetime
    """When it was made."""


def hide(database: Database, product_id: str, aspect: str, review_id: str, reason: str) -> None:
    with database.write() as connection:
        locked = lock(connection, [product_id], create=True)
        row = {"product_id": product_id, "review_id": review_id, "reason": reason}
        # Its other names too, or undoing a rename would bring the text back.
        rows = [
            {**row, "aspect": name, "hidden_at": now(connection)}
            for name in AspectNames.read(connection, product_id).family(aspect)
        ]
        upsert(connection, hides, rows, replace=["reason"])
        if review_id:
            retracting.withhold(connection, product_id, [review_id])
            words = hidden_words(connection, product_id).values()
            retracting.retract(connection, product_id, [review_id], words)
            # A worker rewrites, from other reviews, the summaries that quoted this one.
            _requeue(connection, locked, product_id)
        _apply(connection, product_id)


def unhide(database: Database, product_id: str, aspect: str, review_id: str) -> bool:
    """Return whether there was such a hide. A pinned text is back at once, others with a job."""
    with database.write() as connection:
        locked = lock(connection, [product_id])
        names = AspectNames.read(connection, product_id).family(aspect)
        its = hides.delete().filter_by(product_id=product_id, review_id=review_id)
        if not connection.execute(its.where(hides.c.aspect.in_(names))).rowcount:
            return False
        _requeue(connection, locked, product_id)
        _apply(connection, product_id)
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


def _apply(connection: sa.Connection, product_id: str) -> None:
    republish(connection, product_id)
    apply_hides(connection, product_id)
    announce(connection, dict.fromkeys(published(connection, [product_id]), "updated"))


def _requeue(connection: sa.Connection, locked: dict[str, WorkRow], product_id: str) -> None:
    if connection.scalar(sa.select(sa.exists().where(products.c.product_id == product_id))):
        make_due(connection, locked, {product_id: 0})
