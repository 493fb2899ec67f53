"""The catalogue a page at a time, and its totals."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import with_config

from db.browsing import any_form
from db.connection import Database
from db.overviews import ProductOverview, overviews
from db.ranking import UNRANKED, shelf_id
from db.statements import now
from db.tables import products, work
from db.tables.ranking import IS_UNPUBLISHED, rankings, shelves
from db.work import state_at

Sort = Literal["id", "rating", "reviews", "complaints"]
MOST_CHOICES = 200

_BEHIND = "behind"
"""As a state, any but `current`."""
_IS_BEHIND = work.c.due_since.is_not(None)
_Select = sa.Select[*tuple[Any, ...]]


@dataclass(frozen=True, kw_only=True, slots=True)
class Selection:
    """Which products. Those with no summary have no aspect but `overall`."""

    search: str = ""
    state: str | None = None
    category: str | None = None
    aspect: str = "overall"


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class CatalogueTotals:
    product_count: int
    """The products that the list has, on all its pages."""
    review_count: int
    """The summarised reviews of those products. With an aspect, those that mention it."""
    unsummarised_count: int
    """The products with no summary yet. A list by aspect leaves them out; any other has them."""
    categories: dict[str, int]
    """The 200 largest categories of the whole catalogue, with how many products each has."""
    aspects: dict[str, int]
    """The category's 200 commonest aspects, with how many of its products have each."""


def list_products(
    database: Database,
    selection: Selection,
    sort: Sort,
    *,
    after: tuple[float | None, str],
    offset: int,
    limit: int,
) -> list[ProductOverview]:
    """`after` is a sort key and an id. With no key, a sorted list starts at its top."""
    key, product_id = after
    with database.read() as connection:
        if sort == "id":
            parts = _in_order_of_id(connection, selection, product_id)
        else:
            parts = _sorted(connection, selection, sort, key, product_id, offset + limit)
        if len(parts) > 1 and not database.is_sqlite:
            # Postgres merges the parts from their indexes only if each asks for its order.
            parts = [each.order_by(*each.selected_columns).limit(offset + limit) for each in parts]
        both = sa.union_all(*parts) if len(parts) > 1 else parts[0]
        page = both.order_by(*both.selected_columns).offset(offset).limit(limit)
        return overviews(connection, page.subquery(), selection.aspect)


def read_totals(database: Database, selection: Selection) -> CatalogueTotals:
    with database.read() as connection:
        product_count, review_count = _count_ranked(connection, selection)
        waiting = _unranked(connection, selection).with_only_columns(sa.func.count())
        unsummarised = connection.execute(waiting).scalar_one()

        categories = _largest(connection, shelves.c.category, None)
        new = sa.select(products.c.category, sa.func.count()).group_by(products.c.category)
        for name, count in connection.execute(new.where(IS_UNPUBLISHED, products.c.category != "")):
            categories[name] += count
        aspects = _largest(connection, shelves.c.aspect, shelf_id(selection.category, "overall"))
    return CatalogueTotals(
        product_count=product_count + (unsummarised if selection.aspect == "overall" else 0),
        review_count=review_count,
        unsummarised_count=unsummarised,
        categories=dict(categories.most_common(MOST_CHOICES)),
        aspects=dict(aspects),
    )


def _in_order_of_id(connection: sa.Connection, selection: Selection, after: str) -> list[_Select]:
    if selection.aspect != "overall":
        return [_ranked(connection, selection, after)]
    if selection.category:
        return [_ranked(connection, selection, after), _unranked(connection, selection, after)]
    return [_matching(connection, selection, after)]


def _sorted(
    connection: sa.Connection,
    selection: Selection,
    sort: Sort,
    key: float | None,
    product_id: str,
    needed: int,
) -> list[_Select]:
    place = (rankings.c[f"by_{sort}"].label("sort_key"), rankings.c.product_id)
    ranked = _ranked(connection, selection).with_only_columns(*place)
    if key is not None:
        ranked = ranked.where(sa.tuple_(*place) > (key, product_id))
    if selection.aspect != "overall":
        return [ranked]
    # Cut short here, since neither planner sees that they are in order after the others.
    rest = _unranked(connection, selection, product_id if key == UNRANKED else "")
    first = rest.order_by(products.c.product_id).limit(needed).subquery()
    return [ranked, sa.select(sa.cast(UNRANKED, sa.Double).label("sort_key"), first)]


def _count_ranked(connection: sa.Connection, selection: Selection) -> tuple[int, int]:
    """Products and reviews."""
    if selection.state == "current":
        # The others are usually few, and an index finds them.
        every, behind = (
            _count_ranked(connection, replace(selection, state=state)) for state in (None, _BEHIND)
        )
        return every[0] - behind[0], every[1] - behind[1]
    query = sa.select(*shelves.c["product_count", "review_count"])
    query = query.filter_by(shelf_id=shelf_id(selection.category, selection.aspect))
    if selection.search or selection.state:
        sums = (sa.func.count(), -sa.func.sum(rankings.c.by_reviews))
        query = _ranked(connection, selection).with_only_columns(*sums)
    product_count, review_count = connection.execute(query).first() or (0, 0)
    return product_count, int(review_count or 0)


def _ranked(connection: sa.Connection, selection: Selection, after: str = "") -> _Select:
    its_id = rankings.c.product_id
    query = sa.select(its_id.label("product_id")).where(
        rankings.c.shelf_id == shelf_id(selection.category, selection.aspect)
    )
    if selection.state == "current":
        query = query.where(~sa.exists().where(work.c.product_id == its_id, _IS_BEHIND))
        selection = replace(selection, state=None)
    if selection.search or selection.state:
        # Given a join, SQLite looks up each product of the shelf, at four times the cost.
        query = query.where(its_id.in_(_matching(connection, selection, after)))
    return query.where(its_id > after) if after else query


def _unranked(connection: sa.Connection, selection: Selection, after: str = "") -> _Select:
    query = _matching(connection, selection, after).where(IS_UNPUBLISHED)
    return query.where(products.c.category == selection.category) if selection.category else query


def _matching(connection: sa.Connection, selection: Selection, after: str) -> _Select:
    """The products that have the search and the state."""
    query = sa.select(products.c.product_id.label("product_id")).select_from(products)
    if after:
        query = query.where(products.c.product_id > after)
    if selection.search:
        searched = products.c["product_id", "name", "category"]
        query = query.where(sa.or_(*(_holds(column, selection.search) for column in searched)))
    if selection.state:
        # Postgres does not carry an inequality across a join, and would scan up to it.
        query = query.join(work, work.c.product_id == products.c.product_id)
        query = query.where(work.c.product_id > after) if after else query
        query = query.where(~_IS_BEHIND if selection.state == "current" else _IS_BEHIND)
        if selection.state != _BEHIND:
            query = query.where(state_at(now(connection)) == selection.state)
    return query


def _largest(
    connection: sa.Connection, name: sa.ColumnElement[str], parent_id: int | None
) -> Counter[str]:
    query = sa.select(name, shelves.c.product_count).filter_by(parent_id=parent_id)
    query = query.where(name.is_not(None)).order_by(shelves.c.product_count.desc(), name)
    return Counter(dict(connection.execute(query.limit(MOST_CHOICES)).all()))


def _holds(column: sa.ColumnElement[str], search: str) -> sa.ColumnElement[bool]:
    if search.isascii():
        return column.icontains(search, autoescape=True)
    # Neither database folds the case of other letters here, so the pattern lists both cases.
    return column.regexp_match("".join(map(any_form, search)))
