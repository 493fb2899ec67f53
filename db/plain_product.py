"""The busiest read: a product in one statement, as dicts and lists with the fields of `Product`.

The HTTP API sends these as they are, since making the dataclasses costs as much as fetching them.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields
from functools import cache
from typing import Any

import sqlalchemy as sa

from db.connection import Database
from db.results import NoTextReason, Summary
from db.statements import clock, json_rows
from db.tables import citations, hides, key_points, products, recipes, reviews, summaries, work
from db.tables.editing import originals
from db.work import state_at

Plain = dict[str, Any]

_STORED = [each.name for each in fields(Summary) if each.name in summaries.c]


def read_plain_product(
    database: Database, product_id: str, aspect: str | None = None, rating: int | None = None
) -> Plain | None:
    given = {"product_id": product_id, "aspect": aspect, "rating": rating}
    key = {name: value for name, value in given.items() if value is not None}
    rows = database.fetch(_query(database.is_sqlite, *key), key)
    if not rows:
        return None
    head = next(row for row in rows if row[-1])[len(_STORED) :]
    fewest, hidden, edited, points, cited, name, category, revision, due_since, state = head
    stored: Iterator[Plain] = (
        dict(zip(_STORED, row, strict=False), no_text_reason=None, key_points=[], citations=[])
        for row in rows
    )
    groups = {(each["aspect"], each["rating"]): each for each in stored if each["aspect"]}
    for aspect, rating, position, text, polarity, count in sorted(points or ()):
        groups[aspect, rating]["key_points"].append(
            {"position": position, "text": text, "polarity": polarity, "review_count": count}
        )
    for aspect, rating, position, review_id, start, end, sentence, count, quote in sorted(
        cited or ()
    ):
        groups[aspect, rating]["citations"].append(
            {
                "position": position,
                "sentence": sentence,
                "review_count": count,
                "review_id": review_id,
                "start_char": start,
                "end_char": end,
                "quote": quote,
            }
        )
    hidden_aspects = {aspect for [aspect] in hidden or ()}
    for group, summary in groups.items():
        if summary["text"] is None:
            is_edited, is_due = list(group) in (edited or ()), bool(due_since)
            summary["no_text_reason"] = _reason(summary, fewest, hidden_aspects, is_edited, is_due)
    return {
        "product_id": product_id,
        "name": name,
        "category": category,
        "revision": revision,
        "state": state,
        "due_since": due_since,
        "summaries": [groups[each] for each in sorted(groups, key=_overall_first)],
    }


def _overall_first(group: tuple[str, int]) -> tuple[bool, tuple[str, int]]:
    return group[0] != "overall", group


def _reason(
    summary: Mapping[str, Any],
    fewest: int | None,
    hidden: Collection[str],
    is_edited: bool,
    is_due: bool,
) -> NoTextReason:
    """Worked out when read, so that it holds for an earlier release's rows too."""
    if "" in hidden or summary["aspect"] in hidden:
        return "hidden"
    if is_edited and not is_due:
        return "left_out"
    if is_due and summary["key_points"]:
        return "withheld"
    if 2 * summary["unread_count"] > summary["review_count"]:
        return "not_english"
    if fewest and summary["review_count"] < fewest:
        return "too_few_reviews"
    # That profile writes with no key points.
    return "withheld" if is_due and summary["profile"] == "paper" else "nothing_quotable"


@cache
def _query(is_sqlite: bool, *key: str) -> sa.Executable:
    """A row for each summary. One of them also has the product, with its other parts as JSON.

    So each table is scanned once. Summaries are not JSON too, since SQLite would round the scores.
    """
    product_id: sa.BindParameter[str] = sa.bindparam("product_id")

    def wanted(table: sa.Table) -> sa.ColumnElement[bool]:
        return sa.and_(*(table.c[name] == sa.bindparam(name) for name in key))

    def listed(*columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
        return sa.select(json_rows(is_sqlite, *columns))

    start, end = citations.c.start_char, citations.c.end_char
    quote = (
        sa.select(sa.func.substr(reviews.c.text, start + 1, end - start))
        .where(reviews.c.product_id == product_id, reviews.c.review_id == citations.c.review_id)
        .correlate(citations)
        .scalar_subquery()
    )
    place = ("aspect", "rating", "position")
    parts = (
        sa.select(recipes.c.body["min_reviews"].as_integer())
        .where(recipes.c.recipe_id == work.c.recipe_id)
        .correlate(work),
        listed(hides.c.aspect).where(hides.c.product_id == product_id, hides.c.review_id == ""),
        listed(originals.c.aspect, originals.c.rating).where(wanted(originals)),
        listed(*key_points.c[*place, "text", "polarity", "review_count"]).where(wanted(key_points)),
        listed(
            *citations.c[*place, "review_id", "start_char", "end_char", "sentence", "review_count"],
            quote,
        ).where(wanted(citations)),
    )
    once = (
        *(each.scalar_subquery() for each in parts),
        *products.c["name", "category", "revision"],
        work.c.due_since,
        state_at(clock(is_sqlite)),
    )
    is_first = sa.func.row_number().over() == sa.literal_column("1")
    return (
        sa.select(*summaries.c[*_STORED], *(sa.case((is_first, each)) for each in once))
        .join_from(products, work, products.c.product_id == work.c.product_id)
        .outerjoin(summaries, wanted(summaries))
        .where(products.c.product_id == product_id)
    )
