"""Take words out of what is published, with no worker. Callers hold the product's work row."""

from collections.abc import Collection, Iterable

import sqlalchemy as sa

from db.alerting import withdraw_reviews
from db.statements import chunks, now, upsert
from db.tables import (
    SCORES,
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

Group = tuple[str, int]

_ANY_REVIEW = ""


def unlink_reviews(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Remove the spans that point into reviews which have been edited."""
    withdraw_reviews(connection, product_id, review_ids)
    for chunk in chunks(review_ids):
        for table in (opinions, citations, key_point_reviews):
            connection.execute(
                table.delete().where(table.c.product_id == product_id, table.c.review_id.in_(chunk))
            )


def withhold_reviews(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    """Blank the key points and the summaries that drew on these reviews."""
    _withhold_quotes(connection, product_id, review_ids)
    if review_ids:
        # That profile writes from all of a group's reviews, and need not cite those that it used.
        written = sa.select(summaries.c.aspect, summaries.c.rating).where(
            summaries.c.product_id == product_id,
            summaries.c.profile == "paper",
            summaries.c.text.is_not(None),
        )
        groups = [(aspect, rating) for aspect, rating in connection.execute(written)]
        blank_summaries(connection, product_id, groups)


def _withhold_quotes(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    withdraw_reviews(connection, product_id, review_ids)
    groups: set[Group] = set()
    for chunk in chunks(review_ids):
        drawing = sa.select(sources.c.aspect, sources.c.rating).where(
            sources.c.product_id == product_id, sources.c.review_id.in_(chunk)
        )
        place = sa.tuple_(key_points.c.aspect, key_points.c.rating, key_points.c.position)
        connection.execute(
            key_points.update()
            .where(key_points.c.product_id == product_id)
            .where(place.in_(drawing.add_columns(sources.c.position)))
            .values(text=None, quoted_review_id=None)
        )
        citing = sa.select(citations.c.aspect, citations.c.rating).where(
            citations.c.product_id == product_id, citations.c.review_id.in_(chunk)
        )
        for statement in (drawing, citing):
            groups.update((aspect, rating) for aspect, rating in connection.execute(statement))
        connection.execute(
            sources.delete().where(
                sources.c.product_id == product_id, sources.c.review_id.in_(chunk)
            )
        )
    blank_summaries(connection, product_id, groups)


def blank_summaries(connection: sa.Connection, product_id: str, groups: Iterable[Group]) -> None:
    """Remove summaries' text, scores and citations. Their counts stay."""
    for aspect, rating in groups:
        key = {"product_id": product_id, "aspect": aspect, "rating": rating}
        blank = dict.fromkeys(("text", *SCORES)) | {"updated_at": now(connection)}
        connection.execute(summaries.update().filter_by(**key).values(blank))
        connection.execute(citations.delete().filter_by(**key))


def disown_cache(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Make any deletion drop the results made from these reviews' earlier text.

    Results are found by content, so another review with the same words may come to use them.
    """
    for chunk in chunks(review_ids):
        query = sa.select(cache_sources.c.key).filter_by(product_id=product_id).distinct()
        keys = connection.scalars(query.where(cache_sources.c.review_id.in_(chunk)))
        links = [{"product_id": product_id, "key": key, "review_id": _ANY_REVIEW} for key in keys]
        upsert(connection, cache_sources, links)


def purge_cache(connection: sa.Connection, product_id: str, review_ids: Collection[str]) -> None:
    """Drop every stored model result that these reviews went into."""
    for chunk in chunks([_ANY_REVIEW, *review_ids]):
        keys = sa.select(cache_sources.c.key).where(
            cache_sources.c.product_id == product_id, cache_sources.c.review_id.in_(chunk)
        )
        connection.execute(
            cache.delete().where(cache.c.product_id == product_id, cache.c.key.in_(keys))
        )


def apply_hides(connection: sa.Connection, product_id: str) -> None:
    """Withhold whatever an operator has hidden."""
    hidden = connection.execute(sa.select(hides).filter_by(product_id=product_id)).all()
    _withhold_quotes(connection, product_id, [row.review_id for row in hidden if row.review_id])
    for row in hidden:
        if row.review_id:
            continue
        scope = {"product_id": product_id} | ({"aspect": row.aspect} if row.aspect else {})
        connection.execute(
            key_points.update().filter_by(**scope).values(text=None, quoted_review_id=None)
        )
        written = sa.select(summaries.c.aspect, summaries.c.rating).filter_by(**scope)
        groups = connection.execute(written.where(summaries.c.text.is_not(None))).all()
        blank_summaries(connection, product_id, [(aspect, rating) for aspect, rating in groups])
