"""What a list shows of each product."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import with_config

from db.statements import now
from db.tables import SUMMARY_KEY, key_points, products, reviews, summaries, work
from db.work import state_at


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class ProductOverview:
    product_id: str
    """The shop's id for it."""
    name: str | None = None
    """Null if its reviews came with none."""
    category: str | None
    """Null if its reviews came with none."""
    revision: int
    """Of what is published. 0 until the first job."""
    state: str
    """`current`, `due`, `running` or `failed`."""
    due_since: datetime | None
    """When the oldest change that is not yet summarised arrived."""
    updated_at: datetime | None
    """When the overall summary was written. Null until the first job."""
    review_count: int
    """All its reviews, as of that summary. Before it, the stored reviews."""
    mean_rating: float | None
    """Of those reviews. Null if none is rated."""
    text: str | None
    """The overall summary. Null if there is too little to go on, or it is withheld."""
    top_praise: str | None
    """The first key point that praises `aspect`, if there is one."""
    top_complaint: str | None
    """The first key point that complains of `aspect`, if there is one."""
    aspect: str = "overall"
    """The aspect that was asked for, or `overall`."""
    aspect_review_count: int | None = None
    """The reviews that mention `aspect`. Like the next three, null until the first job."""
    aspect_mean_rating: float | None = None
    """The mean rating of those reviews."""
    positive_count: int | None = None
    """Those of them that praise it."""
    negative_count: int | None = None
    """Those of them that complain. On an aspect, one review can count on both sides."""
    sort_key: float | None = None
    """Its place in a sorted list, lowest first. Null in order of id."""


def overviews(connection: sa.Connection, page: sa.Subquery, aspect: str) -> list[ProductOverview]:
    """For the products of `page`, which has `product_id` and may have `sort_key`."""
    overall, subject = summaries.alias(), summaries.alias()

    def its(table: sa.FromClause, name: str) -> sa.ColumnElement[bool]:
        same = table.c.product_id == page.c.product_id
        return same & (table.c.aspect == name) & (table.c.rating == 0)

    def published(name: str, stored: sa.ColumnElement[int]) -> sa.Label[int]:
        counted = sa.select(stored).where(reviews.c.product_id == page.c.product_id)
        unpublished = overall.c.product_id.is_(None)
        return sa.case((unpublished, counted.scalar_subquery()), else_=overall.c[name]).label(name)

    query = (
        sa.select(page, *products.c["name", "category", "revision"])
        .add_columns(
            *overall.c["updated_at", "text"],
            state_at(now(connection)).label("state"),
            work.c.due_since,
            published("review_count", sa.func.count()),
            published("mean_rating", sa.func.avg(reviews.c.rating)),
            subject.c.review_count.label("aspect_review_count"),
            subject.c.mean_rating.label("aspect_mean_rating"),
            subject.c.positive_count,
            subject.c.negative_count,
            *top_points(subject),
        )
        .join_from(page, products, products.c.product_id == page.c.product_id)
        .join(work, work.c.product_id == page.c.product_id)
        .outerjoin(overall, its(overall, "overall"))
        .outerjoin(subject, its(subject, aspect))
        .order_by(*page.c)
    )
    return [ProductOverview(**row, aspect=aspect) for row in connection.execute(query).mappings()]


def top_points(summary: sa.FromClause) -> list[sa.Label[str]]:
    points = sa.select(key_points.c.text).where(
        *(key_points.c[name] == summary.c[name] for name in SUMMARY_KEY),
        key_points.c.text.is_not(None),
    )
    first = points.order_by(key_points.c.position).limit(1)
    return [
        first.where(key_points.c.polarity == polarity).label(name)
        for name, polarity in (("top_praise", "positive"), ("top_complaint", "negative"))
    ]
