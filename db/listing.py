"""The catalogue a page at a time, with what a list shows of each product."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from db.connection import Database
from db.statements import now
from db.tables import key_points, products, reviews, summaries, work
from db.work import state_at


@dataclass(frozen=True, kw_only=True, slots=True)
class ProductOverview:
    product_id: str
    name: str | None = None
    category: str | None
    revision: int
    state: str
    due_since: datetime | None
    updated_at: datetime | None
    """When the overall summary was written. None until the first job."""
    review_count: int
    """As of that summary, like `mean_rating`. Before it, of the stored reviews."""
    mean_rating: float | None
    text: str | None
    top_praise: str | None
    top_complaint: str | None


def list_products(
    database: Database, search: str, state: str | None, after: str, limit: int
) -> list[ProductOverview]:
    with database.read() as connection:
        its_state = state_at(now(connection))
        chosen = (
            sa.select(products, its_state.label("state"), work.c.due_since)
            .join_from(products, work, products.c.product_id == work.c.product_id)
            # Postgres does not carry an inequality across a join, and would scan up to it.
            .where(products.c.product_id > after, work.c.product_id > after)
        )
        if search:
            searched = products.c["product_id", "name", "category"]
            chosen = chosen.where(sa.or_(*(_holds(column, search) for column in searched)))
        if state:
            chosen = chosen.where(its_state == state)
        page = chosen.order_by(products.c.product_id).limit(limit).subquery()
        rows = connection.execute(_with_overviews(page)).mappings()
        return [ProductOverview(**row) for row in rows]


def _with_overviews(page: sa.Subquery) -> sa.Executable:
    def overall(table: sa.Table) -> sa.ColumnElement[bool]:
        its = table.c.product_id == page.c.product_id
        return its & (table.c.aspect == "overall") & (table.c.rating == 0)

    def top(polarity: str) -> sa.ScalarSelect[str]:
        points = sa.select(key_points.c.text).where(
            overall(key_points), key_points.c.polarity == polarity, key_points.c.text.is_not(None)
        )
        return points.order_by(key_points.c.position).limit(1).scalar_subquery()

    def published(name: str, stored: sa.ColumnElement[int]) -> sa.Label[int]:
        counted = sa.select(stored).where(reviews.c.product_id == page.c.product_id)
        unpublished = summaries.c.product_id.is_(None)
        either = sa.case((unpublished, counted.scalar_subquery()), else_=summaries.c[name])
        return either.label(name)

    return (
        sa.select(page, summaries.c.updated_at, summaries.c.text)
        .add_columns(
            published("review_count", sa.func.count()),
            published("mean_rating", sa.func.avg(reviews.c.rating)),
            top("positive").label("top_praise"),
            top("negative").label("top_complaint"),
        )
        .outerjoin_from(page, summaries, overall(summaries))
        .order_by(page.c.product_id)
    )


def _holds(column: sa.ColumnElement[str], search: str) -> sa.ColumnElement[bool]:
    if search.isascii():
        return column.icontains(search, autoescape=True)
    # Neither database folds the case of other letters here, so the pattern lists both cases.
    return column.regexp_match("".join(map(_either_case, search)))


def _either_case(character: str) -> str:
    if character.isascii() and not character.isalnum():
        return f"\\{character}"
    cases = {character, character.lower(), character.upper()}
    return f"[{''.join(sorted(case for case in cases if len(case) == 1))}]"
