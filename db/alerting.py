"""Write alerts. Callers hold the product's work row."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from db.statements import Row


def publish_alerts(
    connection: sa.Connection, product_id: str, alerts: Sequence[Row], changed: Collection[str]
) -> None:
    """Leave out whatever came from the `changed` reviews."""


def withdraw_reviews(
    connection: sa.Connection, product_id: str, review_ids: Collection[str]
) -> None:
    """Take edited, hidden or deleted reviews out of the alerts."""
