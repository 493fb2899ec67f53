"""Make a product's published rows those of a job. Callers hold its work row."""

from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from db import alerting, tables, withholding
from db.differences import write_differences
from db.editing import applying
from db.publication import Publication, Receipt
from db.statements import Row, now


def replace_rows(
    connection: sa.Connection,
    product_id: str,
    publication: Publication,
    changed: Collection[str],
    receipt: Receipt | None = None,
) -> Mapping[str, Sequence[Row]]:
    """Leave out whatever came from the `changed` reviews, and whatever is hidden. Return the rows
    for a receipt, which holds until anyone else changes the product's revision."""
    is_valid = receipt and receipt.revision == revision_of(connection, product_id)
    earlier, written = receipt.rows if receipt and is_valid else {}, {}
    publication = applying.before_publishing(connection, product_id, publication, changed)
    # The revision is filled in when the change is announced.
    stamp = {"fingerprint": publication.fingerprint, "revision": 0, "updated_at": now(connection)}
    for table, rows in (
        (tables.summaries, [{**row, **stamp} for row in publication.summaries]),
        (tables.key_points, publication.key_points),
        (tables.sources, publication.sources),
    ):
        write_differences(connection, table, product_id, rows)
    for table, rows in (
        (tables.opinions, publication.opinions),
        (tables.key_point_reviews, publication.key_point_reviews),
        (tables.citations, publication.citations),
    ):
        current = [row for row in rows if row["review_id"] not in changed] if changed else rows
        write_differences(connection, table, product_id, current, earlier.get(table.name))
        written[table.name] = current

    alerting.publish_alerts(connection, product_id, publication.alerts, changed)
    citing = {
        (r["aspect"], r["rating"]) for r in publication.citations if r["review_id"] in changed
    }
    withholding.blank_summaries(connection, product_id, citing)
    withholding.withhold_reviews(connection, product_id, changed)
    withholding.apply_hides(connection, product_id)
    # Only jobs add to these two, or alter their rows.
    return {each.name: written[each.name] for each in (tables.opinions, tables.key_point_reviews)}


def revision_of(connection: sa.Connection, product_id: str) -> int:
    query = sa.select(tables.products.c.revision).filter_by(product_id=product_id)
    revision: int = connection.execute(query).scalar_one()
    return revision
