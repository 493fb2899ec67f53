"""Carry a takedown into the history and the edits. Callers hold the product's work row."""

from collections.abc import Callable, Collection, Iterable, Mapping

import sqlalchemy as sa

from db import withholding
from db.editing import history, texts
from db.editing.applying import republish
from db.editing.repeating import repeating
from db.editing.texts import group_of, rests_on, select_rows
from db.statements import Row
from db.tables import aspect_edits, editing, hides, summaries

_HOLDING_TEXTS = (editing.history, editing.originals, editing.pins)


def withhold(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Blank what drew on the reviews. A text that goes only for a key point's sake is history."""
    groups = withholding.drawing_on(connection, product_id, review_ids)
    leaving = texts.read_published(connection, product_id, groups).items()
    innocent = {group: text for group, text in leaving if not rests_on(text.sources, review_ids)}
    history.keep(connection, product_id, innocent)
    withholding.withhold_reviews(connection, product_id, review_ids)


def retract(
    connection: sa.Connection, product_id: str, review_ids: Collection[str], words: Iterable[str]
) -> None:
    """Remove the texts that rest on deleted or hidden reviews, or that repeat their `words`."""
    stored, ids = _stored(connection, product_id), set(review_ids)
    others = (
        r["text"] for rows in stored.values() for r in rows if not rests_on(r["sources"], ids)
    )
    echoes = repeating(connection, product_id, others, words)
    _remove(connection, stored, lambda row: row["text"] in echoes or rests_on(row["sources"], ids))


def tie_own_words(connection: sa.Connection, product_id: str, earlier: Mapping[str, str]) -> bool:
    """Make own words rest on the edited reviews whose `earlier` words they repeat.

    A later delete would not know those words. Return whether there were any.
    """
    found = False
    for table in (editing.history, editing.pins):
        own = table.select().filter_by(product_id=product_id, pin="own")
        for row in select_rows(connection, own):
            tied = {
                review_id
                for review_id, words in earlier.items()
                if repeating(connection, product_id, [row["text"]], [words])
            }
            if tied:
                its = table.update().filter_by(**_primary_key(table, row))
                connection.execute(its.values(sources=sorted({*row["sources"], *tied})))
                found = True
    if found:
        republish(connection, product_id)
    return found


def forget_aspects(
    connection: sa.Connection,
    product_id: str,
    names: Collection[str],
    is_named_in: Callable[[str], bool],
) -> None:
    """Remove aspects' names, and every text that has one."""
    for table in (editing.text_starts, editing.left_out, aspect_edits, hides):
        its = table.delete().filter_by(product_id=product_id)
        connection.execute(its.where(table.c.aspect.in_(names)))
    merges = aspect_edits.delete().filter_by(product_id=product_id)
    connection.execute(merges.where(aspect_edits.c.becomes.in_(names)))
    stored = _stored(connection, product_id)
    _remove(connection, stored, lambda row: row["aspect"] in names or is_named_in(row["text"]))


def _stored(connection: sa.Connection, product_id: str) -> dict[sa.Table, list[Row]]:
    return {
        table: select_rows(
            connection,
            sa.select(*table.primary_key, table.c.text, table.c.sources).filter_by(
                product_id=product_id
            ),
        )
        for table in _HOLDING_TEXTS
    }


def _remove(
    connection: sa.Connection, stored: Mapping[sa.Table, list[Row]], must_go: Callable[[Row], bool]
) -> None:
    doomed = {table: list(filter(must_go, rows)) for table, rows in stored.items()}
    for table, rows in doomed.items():
        if rows:
            its = table.delete().where(*(c == sa.bindparam(c.name) for c in table.primary_key))
            connection.execute(its, [_primary_key(table, row) for row in rows])
    if lifted := doomed[editing.pins]:
        product_id = lifted[0]["product_id"]
        # Blanked first, or they would be kept as history.
        query = summaries.select().where(
            summaries.c.product_id == product_id,
            summaries.c.pin.is_not(None),
            summaries.c.text.in_([row["text"] for row in lifted]),
        )
        showing = map(group_of, select_rows(connection, query))
        texts.publish(connection, product_id, dict.fromkeys(showing))
        republish(connection, product_id)


def _primary_key(table: sa.Table, row: Row) -> dict[str, object]:
    return {each.name: row[each.name] for each in table.primary_key}
