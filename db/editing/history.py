"""The texts that were published before. Callers who write hold the product's work row."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.editing import texts
from db.editing.aspect_names import AspectNames
from db.editing.texts import Group, PinKind, Text, group_of, in_groups, key_of, select_rows
from db.settings import HistorySettings
from db.statements import Row, now, upsert
from db.tables import change_counter, changes, hides, products, summaries
from db.tables.editing import history, text_starts


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class EarlierText:
    """A text that a summary once had."""

    revision: int
    """The product's revision that first had it."""
    last_revision: int
    """The last that had it. Any of the product's revisions from the one to the other pins it."""
    aspect: str
    """The summary's aspect, by its name at the time, or `overall`."""
    rating: int
    """The summary's stars, or 0 for all ratings."""
    text: str
    """As it was published."""
    published_at: datetime
    """When it first appeared."""
    pin: PinKind | None
    """`own` for the shop's own words, and `earlier` for a pinned text of the machine's."""


def note_changes(
    connection: sa.Connection, product_id: str, coming: Mapping[Group, Row], *, is_whole: bool
) -> None:
    """Call this before rows of `summaries` are replaced. If `is_whole`, the others are removed."""
    columns = (summaries.c[name] for name in ("aspect", "rating", "text", "pin"))
    stored = select_rows(connection, sa.select(*columns).filter_by(product_id=product_id))
    old = {group_of(row): _wording(row) for row in stored if is_whole or group_of(row) in coming}
    new = {group: _wording(row) for group, row in coming.items()}
    differing = [group for group in old | new if old.get(group) != new.get(group)]
    leaving = [group for group in differing if old.get(group)]
    keep(connection, product_id, texts.read_published(connection, product_id, leaving))
    if arriving := [group for group in differing if new.get(group)]:
        cursor = connection.scalar(sa.select(change_counter.c.value))
        start = {"after_cursor": cursor, "published_at": now(connection)}
        rows = [key_of(product_id, group) | start for group in arriving]
        upsert(connection, text_starts, rows, replace=list(start))


def keep(connection: sa.Connection, product_id: str, leaving: Mapping[Group, Text]) -> None:
    """Add published texts that are about to go, and drop the oldest beyond the limit."""
    if not leaving:
        return
    if length := HistorySettings().history_length:
        rows = [
            leaving[group].stored(product_id, group, **span)
            for group, span in _spans(connection, product_id, leaving).items()
        ]
        upsert(connection, history, rows)
    connection.execute(text_starts.delete().where(in_groups(text_starts, product_id, leaving)))
    key = history.c.aspect, history.c.rating, history.c.revision
    age = sa.func.row_number().over(partition_by=key[:2], order_by=history.c.revision.desc())
    aged = sa.select(*key, age.label("age")).filter_by(product_id=product_id).subquery()
    oldest = sa.select(aged.c.aspect, aged.c.rating, aged.c.revision).where(aged.c.age > length)
    its = history.delete().filter_by(product_id=product_id)
    connection.execute(its.where(sa.tuple_(*key).in_(oldest)))


def find(
    connection: sa.Connection, product_id: str, group: Group, revision: int
) -> tuple[Text, int] | None:
    """The text that the summary had at a revision, be it the present one, and its first."""
    owner = connection.scalar(sa.select(changes.c.product_id).filter_by(cursor=revision))
    if owner not in (None, product_id):
        return None
    names = AspectNames.read(connection, product_id).within(group[0])
    query = history.select().where(
        in_groups(history, product_id, [(name, group[1]) for name in names]),
        history.c.revision <= revision,
        history.c.last_revision >= revision,
    )
    if found := select_rows(connection, query):
        row = min(found, key=lambda row: names.index(row["aspect"]))
        return Text.from_stored(row), row["revision"]
    text = texts.read_published(connection, product_id, [group]).get(group)
    span = _spans(connection, product_id, [group]).get(group)
    if text and span and span["revision"] <= revision <= span["last_revision"]:
        return text, span["revision"]
    return None


def read_history(
    database: Database, product_id: str, aspect: str | None, rating: int | None
) -> list[EarlierText]:
    """Newest first, less what is hidden. An aspect's includes that of its earlier names."""
    its = history.c
    # An aspect that has no row may have lost its name to the hidden one.
    is_gone = ~sa.exists().where(
        summaries.c.product_id == its.product_id, summaries.c.aspect == its.aspect
    ).correlate(history)
    is_hidden = sa.exists().where(
        hides.c.product_id == its.product_id,
        hides.c.review_id == "",
        (hides.c.aspect == "") | (hides.c.aspect == its.aspect) | is_gone,
    )
    query = (
        sa.select(*(its[name] for name in EarlierText.__slots__))
        .where(its.product_id == product_id, ~is_hidden)
        .order_by(its.revision.desc(), its.aspect != "overall", its.aspect, its.rating)
    )
    if rating is not None:
        query = query.where(its.rating == rating)
    with database.read() as connection:
        if aspect is not None:
            names = AspectNames.read(connection, product_id).within(aspect)
            query = query.where(its.aspect.in_(names))
        return [EarlierText(**row) for row in select_rows(connection, query)]


def _wording(row: Row) -> tuple[str, bool] | None:
    return (row["text"], row["pin"] == "own") if row["text"] else None


def _spans(
    connection: sa.Connection, product_id: str, groups: Collection[Group]
) -> dict[Group, Row]:
    """From when and over which revisions each of these published texts has stood."""
    after = text_starts.c.after_cursor
    announced = (
        sa.select(changes.c.cursor)
        .where(changes.c.cursor > after, changes.c.product_id == product_id)
        .order_by(changes.c.cursor)
        .limit(1)
        .scalar_subquery()
    )
    query = (
        sa.select(text_starts, products.c.revision, announced.label("first"))
        .join_from(text_starts, products)
        .where(in_groups(text_starts, product_id, groups))
    )
    return {
        group_of(row): {
            "revision": row["first"] or row["revision"],
            "last_revision": row["revision"],
            "published_at": row["published_at"],
        }
        for row in select_rows(connection, query)
    }
