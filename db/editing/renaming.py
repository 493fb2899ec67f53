"""Rename, merge and drop a product's aspects. The next job publishes the result."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.editing.aspect_names import AspectNames
from db.editing.refusals import EditError, NothingToEditError
from db.editing.texts import select_rows
from db.feed import announce
from db.removal import published
from db.statements import insert, upsert
from db.tables import aspect_edits, editing, hides, products
from db.work import lock, make_due


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class AspectEdit:
    """The shop's change to one aspect."""

    aspect: str
    """The name that it was chosen or discovered under."""
    becomes: str | None
    """The name that it is published under, which several may share. Null if it is dropped."""


def read_aspect_edits(database: Database, product_id: str) -> list[AspectEdit]:
    with database.read() as connection:
        becomes = AspectNames.read(connection, product_id).becomes
    return [AspectEdit(aspect=name, becomes=becomes[name]) for name in sorted(becomes)]


def rename(
    database: Database, product_id: str, aspect: str, name: str | None, found: Collection[str]
) -> None:
    """None drops it. `found` has the product's aspects as its jobs find them, before any edit."""
    with _changing(database, product_id) as (connection, names):
        there = {names.becomes.get(each, each) for each in (*found, *names.becomes)}
        if aspect not in there:
            listed = ", ".join(sorted(filter(None, there))) or "none"
            raise NothingToEditError(f"{product_id!r} has no aspect {aspect!r} (it has: {listed}).")
        if name == aspect:
            raise EditError(f"The aspect is called {name!r} already. Give another name.")
        if name and names.becomes.get(name, aspect) != aspect:
            fate = f"renamed to {new!r}" if (new := names.becomes[name]) else "dropped"
            raise EditError(f"{name!r} was {fate}. Restore it first, or give another name.")
        moving = [each for each in names.within(aspect) if each != aspect or each in found]
        becomes = {**names.becomes, **dict.fromkeys(moving, name)}
        after = AspectNames({old: new for old, new in becomes.items() if old != new})
        _store(connection, product_id, names, after, found)


def restore(database: Database, product_id: str, aspect: str, found: Collection[str]) -> None:
    """Undo the edit of the aspect with this name, or of all that were given it."""
    with _changing(database, product_id) as (connection, names):
        kept = {old: new for old, new in names.becomes.items() if aspect not in (old, new)}
        if kept == names.becomes:
            raise NothingToEditError(
                f"{product_id!r} has no renamed, merged or dropped aspect {aspect!r}. "
                "See: revsum aspects PRODUCT"
            )
        _store(connection, product_id, names, AspectNames(kept), found)


@contextmanager
def _changing(database: Database, product_id: str) -> Iterator[tuple[sa.Connection, AspectNames]]:
    with database.write() as connection:
        locked = lock(connection, [product_id])
        if not connection.execute(products.select().filter_by(product_id=product_id)).first():
            raise NothingToEditError(f"{product_id!r} has just been deleted.")
        yield connection, AspectNames.read(connection, product_id)
        make_due(connection, locked, {product_id: 0})
        announce(connection, dict.fromkeys(published(connection, [product_id]), "updated"))


def _store(
    connection: sa.Connection,
    product_id: str,
    before: AspectNames,
    after: AspectNames,
    found: Collection[str],
) -> None:
    connection.execute(aspect_edits.delete().filter_by(product_id=product_id))
    rows = [{"product_id": product_id, "aspect": a, "becomes": b} for a, b in after.becomes.items()]
    insert(connection, aspect_edits, rows)
    # A name of the shop's own may now mean nothing. What was kept under it needs another.
    unused = set(before.becomes.values()).difference(after.becomes.values(), found)
    heirs = {name: after.latest(before.within(name)[1]) for name in filter(None, unused)}
    for name, heir in heirs.items():
        for table in (editing.pins, editing.left_out, editing.history):
            _move(connection, table, product_id, name, heir)
    _spread_hides(connection, product_id, after, heirs)


def _move(connection: sa.Connection, table: sa.Table, product_id: str, old: str, new: str) -> None:
    removing = table.delete().filter_by(product_id=product_id, aspect=old).returning(table)
    rows = [{**row, "aspect": new} for row in select_rows(connection, removing)]
    upsert(connection, table, rows, replace=[each.name for each in table.c if not each.primary_key])


def _spread_hides(
    connection: sa.Connection, product_id: str, names: AspectNames, heirs: Mapping[str, str]
) -> None:
    """An aspect is hidden under all of its names or under none."""
    query = hides.select().filter_by(product_id=product_id).where(hides.c.aspect != "")
    rows = {
        name: {**row, "aspect": name}
        for row in select_rows(connection, query)
        for name in names.family(heirs.get(row["aspect"], row["aspect"]))
    }
    upsert(connection, hides, list(rows.values()))
