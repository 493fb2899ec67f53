"""Read what is published. One product comes from one snapshot, so it is never half old."""

from collections.abc import Iterator

import sqlalchemy as sa

from db.connection import Database
from db.plain_product import read_plain_product
from db.recipes import Discovered, RecipeBody
from db.results import Citation, KeyPoint, Product, Summary
from db.tables import products, recipes, reviews, work

_PAGE = 1000


def read_product(
    database: Database, product_id: str, aspect: str | None = None, rating: int | None = None
) -> Product | None:
    """With an aspect or a rating, only the summaries that have it."""
    found = read_plain_product(database, product_id, aspect, rating)
    if found is None:
        return None
    for each in found["summaries"]:
        each["key_points"] = tuple(KeyPoint(**point) for point in each["key_points"])
        each["citations"] = tuple(Citation(**citation) for citation in each["citations"])
    found["summaries"] = tuple(Summary(**each) for each in found["summaries"])
    return Product(**found)


def product_ids(database: Database) -> Iterator[str]:
    """In pages, since on SQLite one long read would hold up every writer."""
    query = sa.select(products.c.product_id).order_by(products.c.product_id).limit(_PAGE)
    page = [""]
    while page:
        with database.read() as connection:
            page = list(connection.scalars(query.where(products.c.product_id > page[-1])))
        yield from page


def has_review(database: Database, product_id: str, review_id: str) -> bool:
    query = sa.select(reviews.c.review_id).filter_by(product_id=product_id, review_id=review_id)
    with database.read() as connection:
        return connection.scalar(query) is not None


def recipe_of(database: Database, product_id: str) -> RecipeBody:
    query = (
        sa.select(recipes.c.body).join_from(work, recipes).where(work.c.product_id == product_id)
    )
    with database.read() as connection:
        body: RecipeBody = connection.scalar(query) or {}
    return body


def discovered_of(database: Database, product_id: str) -> Discovered | None:
    query = sa.select(work.c.discovered).filter_by(product_id=product_id)
    with database.read() as connection:
        discovered: Discovered | None = connection.scalar(query)
    return discovered
