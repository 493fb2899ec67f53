"""Remove reviews and products, with every trace of their words."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from db import withholding
from db.connection import Database
from db.editing import retracting
from db.editing.repeating import WORDS_OF_REVIEW
from db.feed import Kind, announce
from db.forgetting import forget_words
from db.statements import chunks, upsert
from db.tables import attempts, products, reviews, tombstones, work
from db.work import NO_LEASE, NOTHING_DUE, lock, make_due


def delete_reviews(
    database: Database, product_id: str, review_ids: Sequence[str], *, erase: bool = False
) -> list[str]:
    """Return the ids that were stored. With `erase`, none of the given ids can come back."""
    with database.write() as connection:
        locked = lock(connection, [product_id], create=erase)
        query = sa.select(reviews.c.review_id).filter_by(product_id=product_id)
        found = [
            review_id
            for chunk in chunks(set(review_ids))
            for review_id in connection.scalars(query.where(reviews.c.review_id.in_(chunk)))
        ]
        if erase:
            _erase(connection, product_id, review_ids)
        if found:
            kind = remove_reviews(connection, product_id, found)
            if kind == "updated":
                make_due(connection, locked, {product_id: len(found)})
            if kind == "deleted" or published(connection, [product_id]):
                announce(connection, {product_id: kind})
    return found


def delete_product(database: Database, product_id: str, *, erase: bool = False) -> list[str]:
    """Return the ids of the reviews removed. With `erase`, they cannot come back."""
    with database.write() as connection:
        lock(connection, [product_id])
        query = sa.select(reviews.c.review_id).filter_by(product_id=product_id)
        found = list(connection.scalars(query))
        if erase:
            _erase(connection, product_id, found)
        if found:
            _remove_product(connection, product_id)
            connection.execute(
                work.update().filter_by(product_id=product_id).values(recipe_id=None)
            )
            announce(connection, {product_id: "deleted"})
    return found


def remove_reviews(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> Kind:
    """Remove stored reviews of a locked product, and the product with its last review."""
    retracting.withhold(connection, product_id, review_ids)
    withholding.purge_cache(connection, product_id, review_ids)
    of_product = reviews.c.product_id == product_id
    removing = reviews.delete().where(of_product).returning(WORDS_OF_REVIEW)
    texts = [
        text
        for chunk in chunks(review_ids)
        for text in connection.scalars(removing.where(reviews.c.review_id.in_(chunk)))
    ]
    if connection.scalar(sa.select(sa.exists().where(of_product))):
        retracting.retract(connection, product_id, review_ids, texts)
        forget_words(connection, product_id, texts)
        return "updated"
    _remove_product(connection, product_id)
    return "deleted"


def published(connection: sa.Connection, product_ids: Collection[str]) -> list[str]:
    """Those of the products that have rows for a feed reader to fetch."""
    query = sa.select(products.c.product_id).where(products.c.revision > 0)
    return [
        product_id
        for chunk in chunks(product_ids)
        for product_id in connection.scalars(query.where(products.c.product_id.in_(chunk)))
    ]


def _remove_product(connection: sa.Connection, product_id: str) -> None:
    for table in (products, attempts):
        connection.execute(table.delete().filter_by(product_id=product_id))
    connection.execute(
        work.update()
        .filter_by(product_id=product_id)
        .values(done_revision=work.c.wanted_revision, fingerprint=None, attempts=0, failed=False)
        .values(discovered=None, **NO_LEASE, **NOTHING_DUE)
    )


def _erase(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    distinct = set(review_ids)
    rows = [{"product_id": product_id, "review_id": each, "erased": True} for each in distinct]
    upsert(connection, tombstones, rows, replace=["erased"])
