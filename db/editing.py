"""The shop's edits, and the history, as a job meets them. Callers hold the work row."""

from collections.abc import Collection

import sqlalchemy as sa

from db.publication import Publication


def before_publishing(
    connection: sa.Connection, product_id: str, publication: Publication, changed: Collection[str]
) -> Publication:
    """The stored rows are still the earlier ones. What is returned is published."""
    return publication
