"""Read what is published. One product comes from one snapshot, so it is never half old."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.recipes import Discovered, RecipeBody
from db.results import Citation as Citation
from db.results import KeyPoint as KeyPoint
from db.results import NoTextReason
from db.results import Product as Product
from db.results import Summary as Summary
from db.statements import clock, json_rows
from db.tables import (
    REVIEW_KEY,
    SUMMARY_KEY,
    citations,
    hides,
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
        .add_columns(parts(key_points, KeyPoint), parts(citations, Citation, quote=quote))
        .add_columns(_no_text_reason(), summaries)
        .join_from(products, work, products.c.product_id == work.c.product_id)
        .outerjoin(recipes, work.c.recipe_id == recipes.c.recipe_id)
        .outerjoin(summaries, wanted)
        .where(products.c.product_id == sa.bindparam("product_id"))
        .order_by(summaries.c.aspect != "overall", summaries.c.aspect, summaries.c.rating)
    )


def _no_text_reason() -> sa.ColumnElement[NoTextReason]:
    """Worked out when read, so that it holds for an earlier release's rows too."""
    its = summaries.c
    is_hidden = sa.exists().where(
        hides.c.product_id == its.product_id,
        hides.c.review_id == "",
        (hides.c.aspect == "") | (hides.c.aspect == its.aspect),
    )
    has_points = sa.exists().where(*(key_points.c[name] == its[name] for name in SUMMARY_KEY))
    is_due = work.c.due_since.is_not(None)
    return sa.case(
        (its.text.is_not(None), None),
        (is_hidden, "hidden"),
        (is_due & has_points, "withheld"),
        (its.unread_count * 2 > its.review_count, "not_english"),
        (its.review_count < recipes.c.body["min_reviews"].as_integer(), "too_few_reviews"),
        # That profile writes with no key points.
        (is_due & (its.profile == "paper"), "withheld"),
        else_="nothing_quotable",
    )


def _summary(
    points: _JsonRows, cited: _JsonRows, reason: NoTextReason | None, *columns: Any
) -> Summary:
    return Summary(
        **dict(zip(_SUMMARY_COLUMNS, columns, strict=True)),
        no_text_reason=reason,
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
