"""Replace a product's published rows. Callers hold its work row."""

from collections.abc import Collection

import sqlalchemy as sa

from db import alerting, editing, tables, withholding
from db.publication import Publication
from db.statements import chunks, insert, now


def replace_rows(
    connection: sa.Connection, product_id: str, publication: Publication, changed: Collection[str]
) -> None:
    """Leave out whatever came from the `changed` reviews, and whatever is hidden."""
    publication = editing.before_publishing(connection, product_id, publication, changed)
    for table in (tables.summaries, tables.opinions):
        connection.execute(table.delete().filter_by(product_id=product_id))
    # The revision is filled in when the change is announced.
    stamp = {"fingerprint": publication.fingerprint, "revision": 0, "updated_at": now(connection)}
    insert(connection, tables.summaries, [{**row, **stamp} for row in publication.summaries])
    insert(connection, tables.key_points, publication.key_points)
    insert(connection, tables.sources, publication.sources)
    for table, rows in (
        (tables.opinions, publication.opinions),
        (tables.key_point_reviews, publication.key_point_reviews),
        (tables.citations, publication.citations),
    ):
        insert(connection, table, [row for row in rows if row["review_id"] not in changed])

    alerting.publish_alerts(connection, product_id, publication.alerts, changed)
    citing = {
        (r["aspect"], r["rating"]) for r in publication.citations if r["review_id"] in changed
    }
    withholding.blank_summaries(connection, product_id, citing)
    withholding.withhold_reviews(connection, product_id, changed)
    withholding.apply_hides(connection, product_id)

    its = tables.cache.c.product_id == product_id
    is_free = sa.func.coalesce(tables.cache.c.kept_until < now(connection), True)
    stored = set(connection.scalars(sa.select(tables.cache.c.key).where(its, is_free)))
    for chunk in chunks(stored.difference(publication.cache_keys)):
        connection.execute(tables.cache.delete().where(its, tables.cache.c.key.in_(chunk)))
