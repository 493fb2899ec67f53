"""Take words out of what is published, with no worker. Callers hold the product's work row."""

from collections.abc import Collection, Iterable

import sqlalchemy as sa

from db.alerting import withdraw_reviews
from db.editing.texts import (
    ANY_REVIEW,
    Group,
    in_groups,
    key_of,
    read_stored,
    rests_on,
    select_rows,
)
from db.statements import chunks, upsert
from db.tables import (
    OF_TEXT,
    SCORES,
    SUMMARY_KEY,
    cache,
    cache_sources,
    citations,
    hides,
    key_point_reviews,
    key_points,
    opinions,
    sources,
    summaries,
)
from db.tables.editing import originals


def unlink_reviews(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Remove the spans that point into reviews which have been edited."""
    withdraw_reviews(connection, product_id, review_ids)
    citing = sa.select(*(citations.c[name] for name in (*SUMMARY_KEY, "review_id"))).distinct()
    for chunk in chunks(review_ids):
        # The texts still rest on them, which a later takedown has to know.
        cited = select_rows(connection, citing.where(_of_reviews(citations, product_id, chunk)))
        upsert(connection, sources, [{**row, "position": OF_TEXT} for row in cited])
        for table in (opinions, citations, key_point_reviews):
            connection.execute(table.delete().where(_of_reviews(table, product_id, chunk)))


def withhold_reviews(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    """Blank the key points and the summaries that drew on these reviews. Pinned texts stay."""
    if not review_ids:
        return
    blank_summaries(connection, product_id, _by_paper(connection, product_id))
    _withhold_quotes(connection, product_id, review_ids)
    kept = read_stored(connection, originals, product_id)
    if groups := [group for group, text in kept.items() if rests_on(text.sources, review_ids)]:
        connection.execute(originals.delete().where(in_groups(originals, product_id, groups)))


def drawing_on(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> set[Group]:
    """The summaries, pinned ones aside, that cite these reviews or have words of theirs."""
    return {
        (aspect, rating)
        for chunk in chunks(review_ids)
        for table in (sources, citations)
        for aspect, rating in connection.execute(
            sa.select(table.c.aspect, table.c.rating).where(
                _of_reviews(table, product_id, chunk), ~_is_pinned(table)
            )
        )
    }


def blank_summaries(connection: sa.Connection, product_id: str, groups: Iterable[Group]) -> None:
    """Remove summaries' text, scores and citations, unless pinned. Counts and times stay."""
    blank = summaries.update().filter_by(pin=None).values(dict.fromkeys(("text", *SCORES)))
    for group in groups:
        key = key_of(product_id, group)
        if connection.execute(blank.filter_by(**key)).rowcount:
            connection.execute(citations.delete().filter_by(**key))


def _withhold_quotes(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    withdraw_reviews(connection, product_id, review_ids)
    blank_summaries(connection, product_id, drawing_on(connection, product_id, review_ids))
    place = sa.tuple_(key_points.c.aspect, key_points.c.rating, key_points.c.position)
    of_pin = (sources.c.position == OF_TEXT) & _is_pinned(sources)
    for chunk in chunks(review_ids):
        these = _of_reviews(sources, product_id, chunk)
        drawing = sa.select(sources.c.aspect, sources.c.rating, sources.c.position).where(these)
        connection.execute(
            key_points.update()
            .where(key_points.c.product_id == product_id, place.in_(drawing))
            .values(text=None, quoted_review_id=None)
        )
        connection.execute(sources.delete().where(these, ~of_pin))


def _by_paper(connection: sa.Connection, product_id: str) -> list[Group]:
    """That profile writes from all of a group's reviews, and need not cite those that it used."""
    query = sa.select(summaries.c.aspect, summaries.c.rating).where(summaries.c.text.is_not(None))
    found = connection.execute(query.filter_by(product_id=product_id, profile="paper"))
    return [(aspect, rating) for aspect, rating in found]


def _of_reviews(table: sa.Table, product_id: str, review_ids: list[str]) -> sa.ColumnElement[bool]:
    return (table.c.product_id == product_id) & table.c.review_id.in_(review_ids)


def _is_pinned(table: sa.Table) -> sa.ColumnElement[bool]:
    same = (summaries.c[name] == table.c[name] for name in SUMMARY_KEY)
    return sa.exists().where(*same, summaries.c.pin.is_not(None))


def disown_cache(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Make any deletion drop the results made from these reviews' earlier text.

    Results are found by content, so another review with the same words may come to use them.
    """
    for chunk in chunks(review_ids):
        query = sa.select(cache_sources.c.key).filter_by(product_id=product_id).distinct()
        keys = connection.scalars(query.where(cache_sources.c.review_id.in_(chunk)))
        links = [{"product_id": product_id, "key": key, "review_id": ANY_REVIEW} for key in keys]
        upsert(connection, cache_sources, links)


def purge_cache(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Drop every stored model result that these reviews went into."""
    for chunk in chunks([ANY_REVIEW, *review_ids]):
        keys = sa.select(cache_sources.c.key).where(
            cache_sources.c.product_id == product_id, cache_sources.c.review_id.in_(chunk)
        )
        connection.execute(
            cache.delete().where(cache.c.product_id == product_id, cache.c.key.in_(keys))
        )


def apply_hides(connection: sa.Connection, product_id: str) -> None:
    """Withhold hidden reviews, and hidden key points. `db.editing` sees to the hidden texts."""
    hidden = connection.execute(sa.select(hides).filter_by(product_id=product_id)).all()
    _withhold_quotes(connection, product_id, [row.review_id for row in hidden if row.review_id])
    for row in hidden:
        if row.review_id:
            continue
        scope = {"product_id": product_id} | ({"aspect": row.aspect} if row.aspect else {})
        connection.execute(
            key_points.update().filter_by(**scope).values(text=None, quoted_review_id=None)
        )
