"""The change feed, whose cursor also numbers a product's published revision."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.ranking import recount, rerank
from db.statements import insert, now
from db.tables import change_counter, changes, products, summaries

Kind = Literal["updated", "deleted"]


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Change:
    """A product's published rows were replaced or removed."""

    cursor: int
    """Its place in the feed, and the product's new `revision`."""
    product_id: str
    """The product's id."""
    kind: Kind
    """Whether to read the product again, or to forget it."""
    changed_at: datetime
    """When it changed."""


def announce(connection: sa.Connection, kinds: Mapping[str, Kind]) -> None:
    """Give locked products a new revision, a feed entry and their places in the catalogue.

    Call this last in a transaction. The counter's row stays locked until commit, so cursors
    become visible in order. Values from a sequence would not.
    """
    if not kinds:
        return
    shelf_changes = rerank(connection, kinds)
    raised = change_counter.update().values(value=change_counter.c.value + len(kinds))
    last = connection.execute(raised.returning(change_counter.c.value)).scalar_one()
    recount(connection, shelf_changes)
    moment = now(connection)
    entries = [
        {"cursor": cursor, "product_id": product_id, "kind": kind, "changed_at": moment}
        for cursor, (product_id, kind) in enumerate(sorted(kinds.items()), last - len(kinds) + 1)
    ]
    insert(connection, changes, entries)
    revisions = [{"product": entry["product_id"], "revision": entry["cursor"]} for entry in entries]
    for table in (products, summaries):
        connection.execute(
            table.update().where(table.c.product_id == sa.bindparam("product")), revisions
        )


def changes_after(database: Database, cursor: int, limit: int) -> list[Change]:
    query = sa.select(changes).where(changes.c.cursor > cursor).order_by(changes.c.cursor)
    with database.read() as connection:
        return [Change(**row) for row in connection.execute(query.limit(limit)).mappings()]
