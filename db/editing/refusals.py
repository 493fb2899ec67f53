"""Why an edit cannot be made, as found under the product's lock and worded for users."""

import sqlalchemy as sa

from db.editing.texts import Group
from db.tables import summaries


class EditError(Exception):
    pass


class NothingToEditError(EditError):
    pass


def require_summary(connection: sa.Connection, product_id: str, group: Group) -> None:
    aspect, rating = group
    query = sa.select(summaries.c.aspect).filter_by(product_id=product_id, rating=rating)
    there = sorted(connection.scalars(query))
    if aspect not in there:
        raise NothingToEditError(
            f"{product_id!r} has no {aspect!r} summary{f' at {rating} stars' if rating else ''} "
            f"(it has: {', '.join(there) or 'none'}). A new aspect has one after the next job."
        )
