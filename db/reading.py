"""Read what is published. One product comes from one snapshot, so it is never half old."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from db.connection import Database
from db.recipes import Discovered, RecipeBody
from db.statements import now
from db.tables import citations, key_points, products, recipes, reviews, summaries, work
from db.work import state_at

_PAGE = 1000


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
    key_points: tuple[KeyPoint, ...]
    citations: tuple[Citation, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Product:
    product_id: str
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
    queries = _queries(*key)
    with database.read() as connection:
        row = connection.execute(queries.product, key).mappings().first()
        if row is None:
            return None
        state = "current"
        if row["due_since"]:
            query = sa.select(state_at(now(connection))).where(work.c.product_id == product_id)
            state = connection.execute(query).scalar_one()
        rows = connection.execute(queries.summaries, key).mappings().all()
        point_rows = connection.execute(queries.key_points, key).all()
        citation_rows = connection.execute(queries.citations, key).all()
    points, cited = _by_summary(point_rows, KeyPoint), _by_summary(citation_rows, Citation)
    return Product(
        **row,
        state=state,
        summaries=tuple(
            Summary(
                **each,
                key_points=tuple(points[each["aspect"], each["rating"]]),
                citations=tuple(cited[each["aspect"], each["rating"]]),
            )
            for each in rows
        ),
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


def rated_texts(database: Database) -> list[tuple[str, float]]:
    """Every stored review that has both, for training."""
    query = sa.select(reviews.c.text, reviews.c.rating)
    with database.read() as connection:
        rows = connection.execute(query.where(reviews.c.text != "", reviews.c.rating.is_not(None)))
        return [(text, rating) for text, rating in rows]


class _Queries(NamedTuple):
    product: sa.Executable
    summaries: sa.Executable
    key_points: sa.Executable
    citations: sa.Executable


@cache
def _queries(*key: str) -> _Queries:
    """Built once, since building them costs more than running them."""

    def its(table: sa.Table, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
        matching = (table.c[name] == sa.bindparam(name) for name in key)
        return sa.select(*columns).select_from(table).where(*matching)

    def parts(table: sa.Table, kind: type, **computed: Any) -> sa.Select[*tuple[Any, ...]]:
        columns = {**table.c, **computed}
        names = ("aspect", "rating", *(field.name for field in fields(kind)))
        return its(table, *(columns[name] for name in names)).order_by(*table.primary_key)

    start, end = citations.c.start_char, citations.c.end_char
    quote = sa.func.substr(reviews.c.text, start + 1, end - start)
    return _Queries(
        product=sa.select(products, work.c.due_since)
        .join_from(products, work, products.c.product_id == work.c.product_id)
        .where(products.c.product_id == sa.bindparam("product_id")),
        summaries=its(summaries, summaries).order_by(
            summaries.c.aspect != "overall", *summaries.primary_key
        ),
        key_points=parts(key_points, KeyPoint),
        citations=parts(citations, Citation, quote=quote).join(reviews),
    )


def _by_summary(rows: Iterable[Sequence[Any]], kind: type) -> dict[tuple[str, int], list[Any]]:
    names = [field.name for field in fields(kind)]
    found = defaultdict(list)
    for aspect, rating, *values in rows:
        found[aspect, rating].append(kind(**dict(zip(names, values, strict=True))))
    return found
