"""Ask for products to be summarised again."""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.monitoring import Fingerprinter, is_outdated
from db.recipes import choose_recipes
from db.statements import chunks, now
from db.tables import products, work
from db.values import RecipeChoice
from db.work import BULK_REVIEWS, lock, make_due


def failed_products(database: Database, limit: int | None) -> list[str]:
    with database.read() as connection:
        return _matching(connection, work.c.failed, limit)


def outdated_products(
    database: Database, fingerprint: Fingerprinter, limit: int | None
) -> list[str]:
    with database.read() as connection:
        return _matching(connection, is_outdated(connection, fingerprint), limit)


def known_products(database: Database, product_ids: Collection[str]) -> set[str]:
    with database.read() as connection:
        return {each for chunk in chunks(product_ids) for each in _stored(connection, chunk)}


def requeue(
    database: Database,
    product_ids: Collection[str],
    overrides: Mapping[str, Any],
    *,
    bulk: bool = False,
) -> list[str]:
    """Make products due with fresh attempts, and return those that exist."""
    requeued = []
    for chunk in chunks(set(product_ids)):
        with database.write() as connection:
            locked = lock(connection, chunk)
            stored = _stored(connection, chunk)
            choice = RecipeChoice(defaults={}, overrides=overrides)
            choose_recipes(connection, map(locked.__getitem__, stored), choice)
            is_bulk = bulk or len(product_ids) > BULK_REVIEWS
            make_due(connection, locked, dict.fromkeys(stored, 0), bulk=is_bulk)
            moment = now(connection)
            # A product that was waiting already keeps its place in the queue.
            soonest = sa.case(
                (work.c.not_before < moment, work.c.not_before),
                else_=sa.literal(moment, work.c.not_before.type),
            )
            these = work.update().where(work.c.product_id.in_(stored))
            connection.execute(these.values(attempts=0, not_before=soonest))
        requeued += stored
    return requeued


def _stored(connection: sa.Connection, product_ids: list[str]) -> list[str]:
    query = sa.select(products.c.product_id).where(products.c.product_id.in_(product_ids))
    return list(connection.scalars(query.order_by(products.c.product_id)))


def _matching(
    connection: sa.Connection, which: sa.ColumnElement[bool], limit: int | None
) -> list[str]:
    query = sa.select(work.c.product_id).where(which).order_by(work.c.product_id)
    return list(connection.scalars(query.limit(limit)))
