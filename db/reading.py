"""Read what is published. One product comes from one snapshot, so it is never half old."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.recipes import Discovered, RecipeBody
from db.statements import clock, json_rows
from db.tables import (
    REVIEW_KEY,
    SUMMARY_KEY,
    citations,
    key_points,
    products,
    recipes,
    reviews,
    summaries,
    work,
)
from db.work import state_at

_PAGE = 1000
_SUMMARY_COLUMNS = summaries.c.keys()
_JsonRows = list[list[Any]] | None


@dataclass(frozen=True, kw_only=True, slots=True)
class KeyPoint:
    position: int
    text: str | None
    """None while it is hidden, or from a takedown until the next run."""
    polarity: str
    review_count: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Citation:
    """Words of a review that support the summary's sentence at `position`."""

    position: int
    sentence: str
    review_count: int | None = None
    """The reviews behind the sentence, of which its citations are a sample."""
    review_id: str
    start_char: int
    end_char: int
    quote: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Summary:
    """A row of `summaries`. The aspect `overall` and the rating 0 mean all."""

    product_id: str
    aspect: str
    rating: int
    text: str | None
    review_count: int
    positive_count: int
    negative_count: int
    unread_count: int = 0
    """Those of the reviews that are not in English. They count toward ratings only."""
    mean_rating: float | None
    predicted_stars: int | None
    sentiment_score: float | None
    rouge1_precision: float | None
    rouge1_recall: float | None
    rouge2_precision: float | None
    rouge2_recall: float | None
    support_score: float | None
    profile: str
    fingerprint: str
    revision: int
    updated_at: datetime
    pin: str | None = None
    """`earlier` if the shop holds the text at an earlier one, and `own` if at its own words."""
    key_points: tuple[KeyPoint, ...]
    citations: tuple[Citation, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Product:
    product_id: str
    name: str | None = None
    category: str | None
    revision: int
    """0 until something is published."""
    state: str
    """`current`, `due`, `running` or `failed`."""
    due_since: datetime | None
    """When the oldest change that is not yet summarised arrived."""
    summaries: tuple[Summary, ...]

    def summary(self, aspect: str = "overall", rating: int = 0) -> Summary | None:
        found = (each for each in self.summaries if (each.aspect, each.rating) == (aspect, rating))
        return next(found, None)


def read_product(
    database: Database, product_id: str, aspect: str | None = None, rating: int | None = None
) -> Product | None:
    """With an aspect or a rating, only the summaries that have it."""
    given = {"product_id": product_id, "aspect": aspect, "rating": rating}
    key = {name: value for name, value in given.items() if value is not None}
    rows = database.fetch(_product_query(database.is_sqlite, *key), key)
    if not rows:
        return None
    name, category, revision, state, due_since = rows[0][:5]
    return Product(
        product_id=product_id,
        name=name,
        category=category,
        revision=revision,
        state=state,
        due_since=due_since,
        summaries=tuple(_summary(*row[5:]) for row in rows if row.aspect is not None),
    )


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


@cache
def _product_query(is_sqlite: bool, *key: str) -> sa.Executable:
    """A row for each summary, with its parts as JSON.

    This is the busiest read. Round trips, and building the statement, cost more than running it.
    """

    def parts(table: sa.Table, kind: type, **computed: Any) -> sa.ScalarSelect[Any]:
        columns = {**table.c, **computed}
        listed = json_rows(is_sqlite, *(columns[field.name] for field in fields(kind)))
        same = (table.c[name] == summaries.c[name] for name in SUMMARY_KEY)
        return sa.select(listed).where(*same).correlate(summaries).scalar_subquery()

    start, end = citations.c.start_char, citations.c.end_char
    quote = (
        sa.select(sa.func.substr(reviews.c.text, start + 1, end - start))
        .where(*(reviews.c[name] == citations.c[name] for name in REVIEW_KEY))
        .correlate(citations)
        .scalar_subquery()
    )
    wanted = sa.and_(*(summaries.c[name] == sa.bindparam(name) for name in key))
    return (
        sa.select(products.c.name, products.c.category, products.c.revision)
        .add_columns(state_at(clock(is_sqlite)), work.c.due_since)
        .add_columns(
            parts(key_points, KeyPoint), parts(citations, Citation, quote=quote), summaries
        )
        .join_from(products, work, products.c.product_id == work.c.product_id)
        .outerjoin(summaries, wanted)
        .where(products.c.product_id == sa.bindparam("product_id"))
        .order_by(summaries.c.aspect != "overall", summaries.c.aspect, summaries.c.rating)
    )


def _summary(points: _JsonRows, cited: _JsonRows, *columns: Any) -> Summary:
    return Summary(
        **dict(zip(_SUMMARY_COLUMNS, columns, strict=True)),
        key_points=tuple(
            KeyPoint(position=position, text=text, polarity=polarity, review_count=count)
            for position, text, polarity, count in sorted(points or ())
        ),
        citations=tuple(
            Citation(
                position=position,
                sentence=sentence,
                review_count=count,
                review_id=review_id,
                start_char=start,
                end_char=end,
                quote=quote,
            )
            for position, sentence, count, review_id, start, end, quote in sorted(cited or ())
        ),
    )
