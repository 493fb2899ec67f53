"""The reviewers' words behind an aspect, a key point or a sentence, less what is hidden."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import with_config

from db.browsing import has_stars, is_hidden
from db.connection import Database
from db.editing import sentences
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

    @property
    def position(self) -> int | None:
        return self.sentence if self.key_point is None else self.key_point

    def at(self, position: int) -> "Claim":
        if self.key_point is None:
            return replace(self, sentence=position)
        return replace(self, key_point=position)


class Place(NamedTuple):
    """Where an opinion comes in the order of paging."""

    review_id: str
    start_char: int
    end_char: int
    aspect: str


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Opinion:
    """Some words of a review, with that review."""

    review_id: str
    """The review that it is in."""
    aspect: str
    """What it is about, or the aspect of the summary that was asked for."""
    polarity: str | None
    """Null for the words that a sentence cites."""
    text: str
    """`review_text` from `start_char` to `end_char`."""
    start_char: int
    """In code points, from 0."""
    end_char: int
    """Exclusive."""
    rating: float | None
    """The review's: 1 to 5, or null if unrated."""
    title: str
    """The review's. Empty if it has none."""
    review_text: str
    """The whole review."""
    created_at: datetime | None
    """The review's, or null if undated."""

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


@dataclass(frozen=True, kw_only=True, slots=True)
class EvidencePage:
    """Some whole reviews' worth of evidence."""

    claim: Claim
    """With the position that it has now."""
    evidence: Evidence
    offset: int
    """The reviews before these."""
    product_review_count: int
    """All of the product's reviews that are not hidden."""


def read_evidence(
    database: Database, product_id: str, claim: Claim, after: Place | None, limit: int
) -> Evidence | None:
    """None if there is no such product, key point or sentence."""
    with database.read() as connection:
        if (source := _source(connection, product_id, claim)) is None:
            return None
        page = everything = _opinions(source, product_id, claim)
        if after:
            page = page.where(sa.tuple_(*source.table.c[Place._fields]) > tuple(after))
        return _evidence(connection, product_id, source, everything, page, limit)


def read_evidence_page(
    database: Database,
    product_id: str,
    claim: Claim,
    said: str | None,
    start: int | Place,
    limit: int,
) -> EvidencePage | None:
    """`limit` reviews, from an offset or from the page of that size which follows a place."""
    with database.read() as connection:
        if claim.position is not None and said:
            position = _position_of(connection, product_id, claim, said)
            if position is None:
                return None
            claim = claim.at(position)
        if (source := _source(connection, product_id, claim)) is None:
            return None
        everything, review_id = _opinions(source, product_id, claim), source.table.c.review_id
        if isinstance(start, Place):
            start = _review_count(connection, everything.where(review_id <= start.review_id))
            start -= start % limit
        ids = everything.with_only_columns(review_id).distinct().order_by(review_id)
        page = everything.where(review_id.in_(ids.offset(start).limit(limit).correlate(None)))
        evidence = _evidence(connection, product_id, source, everything, page)
        if evidence is None:
            return None
        shown = sa.select(sa.func.count()).where(
            reviews.c.product_id == product_id, ~is_hidden(product_id)
        )
        return EvidencePage(
            claim=claim,
            evidence=evidence,
            offset=start,
            product_review_count=connection.execute(shown).scalar_one(),
        )


def _position_of(connection: sa.Connection, product_id: str, claim: Claim, said: str) -> int | None:
    key = {"product_id": product_id, "aspect": claim.aspect, "rating": claim.rating}
    if claim.key_point is None:
        texts = sa.select(citations.c.position, citations.c.sentence).distinct()
    else:
        texts = sa.select(key_points.c.position, key_points.c.text)
    standing = connection.execute(texts.filter_by(**key))
    same = [position for position, text in standing if text and sentences.digest(text) == said]
    return claim.position if claim.position in same else min(same, default=None)


class _Source(NamedTuple):
    table: sa.Table
    conditions: list[sa.ColumnElement[bool]]
    polarity: sa.ColumnElement[Any]
    text: str | None = None
    behind: int | None = None


def _source(connection: sa.Connection, product_id: str, claim: Claim) -> _Source | None:
    if claim.position is None:
        conditions = [] if claim.aspect == "overall" else [opinions.c.aspect == claim.aspect]
        if claim.rating:
            conditions.append(has_stars(claim.rating))
        return _Source(opinions, conditions, opinions.c.polarity)

    key = {"aspect": claim.aspect, "rating": claim.rating, "position": claim.position}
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


def _opinions(source: _Source, product_id: str, claim: Claim) -> sa.Select[*tuple[Any, ...]]:
    spans = source.table
    query = (
        sa.select(*spans.c[Place._fields], source.polarity.label("polarity"))
        .add_columns(reviews.c.rating, reviews.c.title, reviews.c.created_at)
        .add_columns(reviews.c.text.label("review_text"))
        .join_from(spans, reviews)
        .where(spans.c.product_id == product_id, ~_is_hidden(spans), *source.conditions)
    )
    return query.where(source.polarity == claim.polarity) if claim.polarity else query


def _review_count(connection: sa.Connection, query: sa.Select[*tuple[Any, ...]]) -> int:
    count = sa.func.count(query.selected_columns.review_id.distinct())
    return connection.execute(query.with_only_columns(count)).scalar_one()


def _evidence(
    connection: sa.Connection,
    product_id: str,
    source: _Source,
    everything: sa.Select[*tuple[Any, ...]],
    page: sa.Select[*tuple[Any, ...]],
    limit: int | None = None,
) -> Evidence | None:
    product = connection.execute(products.select().filter_by(product_id=product_id)).first()
    if product is None:
        return None
    page = page.order_by(*source.table.c[Place._fields]).limit(limit)
    return Evidence(
        product_name=product.name,
        revision=product.revision,
        text=source.text,
        sentence_review_count=source.behind,
        review_count=_review_count(connection, everything),
        opinions=tuple(
            Opinion(**row, text=row["review_text"][row["start_char"] : row["end_char"]])
            for row in connection.execute(page).mappings()
        ),
    )


def _is_hidden(spans: sa.Table) -> sa.ColumnElement[bool]:
    return sa.exists().where(
        hides.c.product_id == spans.c.product_id,
        (hides.c.aspect == "") | (hides.c.aspect == spans.c.aspect),
        (hides.c.review_id == "") | (hides.c.review_id == spans.c.review_id),
    )
