"""The reviewers' words behind an aspect, a key point or a sentence, less what is hidden."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from db.connection import Database
from db.tables import citations, hides, key_point_reviews, key_points, opinions, products, reviews


@dataclass(frozen=True, kw_only=True, slots=True)
class Claim:
    """A summary, or by its position one of that summary's key points or sentences."""

    aspect: str = "overall"
    rating: int = 0
    key_point: int | None = None
    sentence: int | None = None
    polarity: str | None = None
    """Keeps only the opinions on this side."""


class Place(NamedTuple):
    """Where an opinion comes in the order of paging."""

    review_id: str
    start_char: int
    end_char: int
    aspect: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Opinion:
    """`text` is `review_text[start_char:end_char]`."""

    review_id: str
    aspect: str
    polarity: str | None
    """None for the words that a sentence cites."""
    text: str
    start_char: int
    end_char: int
    rating: float | None
    title: str
    review_text: str
    created_at: datetime | None

    @property
    def place(self) -> Place:
        return Place(self.review_id, self.start_char, self.end_char, self.aspect)


@dataclass(frozen=True, kw_only=True, slots=True)
class Evidence:
    product_name: str | None = None
    revision: int
    text: str | None
    """The key point or the sentence, if one was asked for and it is not withheld."""
    review_count: int
    """The distinct reviews on all pages."""
    sentence_review_count: int | None = None
    """For a sentence, all the reviews behind it. Those that it cites are a sample."""
    opinions: tuple[Opinion, ...]


def read_evidence(
    database: Database, product_id: str, claim: Claim, after: Place | None, limit: int
) -> Evidence | None:
    """None if there is no such product, key point or sentence."""
    with database.read() as connection:
        product = connection.execute(products.select().filter_by(product_id=product_id)).first()
        source = _source(connection, product_id, claim)
        if product is None or source is None:
            return None
        spans = source.table
        order = [spans.c[name] for name in Place._fields]
        query = (
            sa.select(*order, source.polarity.label("polarity"))
            .add_columns(reviews.c.rating, reviews.c.title, reviews.c.created_at)
            .add_columns(reviews.c.text.label("review_text"))
            .join_from(spans, reviews)
            .where(spans.c.product_id == product_id, ~_is_hidden(spans), *source.conditions)
        )
        if claim.polarity:
            query = query.where(source.polarity == claim.polarity)
        counted = query.with_only_columns(sa.func.count(spans.c.review_id.distinct()))
        if after:
            query = query.where(sa.tuple_(*order) > tuple(after))
        return Evidence(
            product_name=product.name,
            revision=product.revision,
            text=source.text,
            sentence_review_count=source.behind,
            review_count=connection.execute(counted).scalar_one(),
            opinions=tuple(
                Opinion(**row, text=row["review_text"][row["start_char"] : row["end_char"]])
                for row in connection.execute(query.order_by(*order).limit(limit)).mappings()
            ),
        )


class _Source(NamedTuple):
    table: sa.Table
    conditions: list[sa.ColumnElement[bool]]
    polarity: sa.ColumnElement[Any]
    text: str | None = None
    behind: int | None = None


def _source(connection: sa.Connection, product_id: str, claim: Claim) -> _Source | None:
    position = claim.sentence if claim.key_point is None else claim.key_point
    if position is None:
        conditions = [] if claim.aspect == "overall" else [opinions.c.aspect == claim.aspect]
        if claim.rating:
            stars = reviews.c.rating
            conditions += [stars >= claim.rating - 0.5, stars < claim.rating + 0.5]
        return _Source(opinions, conditions, opinions.c.polarity)

    key = {"aspect": claim.aspect, "rating": claim.rating, "position": position}
    if claim.key_point is None:
        table, said = (
            citations,
            sa.select(citations.c.sentence, sa.null(), citations.c.review_count),
        )
    else:
        table, said = (
            key_point_reviews,
            sa.select(key_points.c.text, key_points.c.polarity, sa.null()),
        )
    found = connection.execute(said.filter_by(product_id=product_id, **key).limit(1)).first()
    if found is None:
        return None
    text, polarity, behind = found
    conditions = [table.c[name] == value for name, value in key.items()]
    return _Source(table, conditions, sa.cast(sa.literal(polarity, sa.Text), sa.Text), text, behind)


def _is_hidden(spans: sa.Table) -> sa.ColumnElement[bool]:
    return sa.exists().where(
        hides.c.product_id == spans.c.product_id,
        (hides.c.aspect == "") | (hides.c.aspect == spans.c.aspect),
        (hides.c.review_id == "") | (hides.c.review_id == spans.c.review_id),
    )
