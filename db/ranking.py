"""Keep products' places in the catalogue, and its totals, in step with what is published."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import sqlalchemy as sa

from db.statements import Row, chunks, upsert
from db.tables import products, summaries
from db.tables.ranking import rankings, shelves

ENOUGH = 3
"""A product with fewer ratings, or fewer complaints, comes after every one that has this many."""
ADDED_RATINGS, ADDED_STARS = 10, 3
"""A mean rating is ranked as if there were this many more ratings, of this many stars."""
ADDED_REVIEWS = 20
"""A share of complaints is ranked as if there were this many more reviews with none."""
UNRANKED = 1.0
"""The sort key of a product with no summary. No other is above 0."""

_KEYS = ("by_rating", "by_reviews", "by_complaints")


@dataclass(slots=True)
class ShelfChange:
    """The names are known only if a product is on the shelf now."""

    category: str | None = None
    aspect: str = ""
    product_count: int = 0
    review_count: int = 0


@lru_cache(maxsize=1024)
def shelf_id(category: str | None, aspect: str) -> int:
    name = f"{category or ''}\0{aspect}".encode()
    return int.from_bytes(hashlib.sha256(name).digest()[:8], signed=True)


def rerank(connection: sa.Connection, product_ids: Iterable[str]) -> dict[int, ShelfChange]:
    """Rewrite the places of locked products where they differ. Pass the result to `recount`."""
    changes: dict[int, ShelfChange] = {}

    def count(row: Row, sign: int) -> ShelfChange:
        change = changes.setdefault(row["shelf_id"], ShelfChange())
        change.product_count += sign
        change.review_count -= sign * int(row["by_reviews"])
        return change

    for chunk in chunks(product_ids):
        found = connection.execute(rankings.select().where(rankings.c.product_id.in_(chunk)))
        stored = {(row.product_id, row.shelf_id): row._asdict() for row in found}
        differing = []
        for category, aspect, row in _places(connection, chunk):
            before = stored.pop((row["product_id"], row["shelf_id"]), None)
            if row != before:
                differing.append(row)
                change = count(row, 1)
                change.category, change.aspect = category, aspect
                if before:
                    count(before, -1)
        upsert(connection, rankings, differing, replace=_KEYS)
        for left in stored.values():
            count(left, -1)
        if stored:
            its = (each == sa.bindparam(each.name) for each in rankings.primary_key)
            connection.execute(rankings.delete().where(*its), list(stored.values()))
    return {key: each for key, each in changes.items() if each.product_count or each.review_count}


def recount(connection: sa.Connection, changes: Mapping[int, ShelfChange]) -> None:
    """Products share shelves, so callers hold the change counter's lock."""
    if not changes:
        return
    empty = [
        {
            "shelf_id": key,
            "parent_id": None if each.aspect == "overall" else shelf_id(each.category, "overall"),
            "category": each.category,
            "aspect": each.aspect,
            "product_count": 0,
            "review_count": 0,
        }
        for key, each in changes.items()
        if each.product_count > 0
    ]
    upsert(connection, shelves, empty)
    rows = [
        {"shelf": key, "products": each.product_count, "reviews": each.review_count}
        for key, each in changes.items()
    ]
    its = shelves.c.shelf_id == sa.bindparam("shelf")
    sums = {
        "product_count": shelves.c.product_count + sa.bindparam("products"),
        "review_count": shelves.c.review_count + sa.bindparam("reviews"),
    }
    connection.execute(shelves.update().where(its).values(sums), rows)
    # An empty shelf goes: its aspect's name may be a deleted review's word.
    if shrunk := [row for row in rows if row["products"] < 0]:
        connection.execute(shelves.delete().where(its, shelves.c.product_count == 0), shrunk)


def _places(
    connection: sa.Connection, product_ids: list[str]
) -> Iterator[tuple[str | None, str, Row]]:
    """Each row that `rankings` should have, after its shelf's category and aspect."""
    by_stars = summaries.alias()
    rated = sa.select(sa.func.coalesce(sa.func.sum(by_stars.c.review_count), 0)).where(
        by_stars.c.product_id == summaries.c.product_id,
        by_stars.c.aspect == summaries.c.aspect,
        by_stars.c.rating > 0,
    )
    category = sa.select(products.c.category).filter_by(product_id=summaries.c.product_id)
    groups = connection.execute(
        sa.select(*summaries.c["product_id", "aspect", "review_count", "negative_count"])
        .add_columns(summaries.c.mean_rating, rated.label("rated"), category.label("category"))
        .where(summaries.c.product_id.in_(product_ids), summaries.c.rating == 0)
    ).all()
    reviews = {each.product_id: each.review_count for each in groups if each.aspect == "overall"}
    for each in groups:
        keys = {
            "by_rating": -_rating_score(each.mean_rating, each.rated),
            "by_reviews": -each.review_count,
            "by_complaints": -_complaint_score(each.negative_count, reviews[each.product_id]),
        }
        for name in {None, each.category or None}:
            place = {"product_id": each.product_id, "shelf_id": shelf_id(name, each.aspect)}
            yield name, each.aspect, place | keys


def _rating_score(mean: float | None, ratings: int) -> float:
    if mean is None:
        return 0
    shrunk = (mean * ratings + ADDED_STARS * ADDED_RATINGS) / (ratings + ADDED_RATINGS)
    return shrunk + (5 if ratings >= ENOUGH else 0)


def _complaint_score(complaints: int, reviews: int) -> float:
    return complaints / (reviews + ADDED_REVIEWS) + (1 if complaints >= ENOUGH else 0)
