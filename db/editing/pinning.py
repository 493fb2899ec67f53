"""Hold a summary's text at an earlier one, or at the shop's own words."""

from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.editing import history
from db.editing.applying import editing
from db.editing.aspect_names import AspectNames
from db.editing.refusals import EditError, NothingToEditError, require_summary
from db.editing.repeating import repeats_hidden_review
from db.editing.texts import Group, PinKind, Text, in_groups, select_rows
from db.statements import now, upsert
from db.tables import aspect_edits, hides
from db.tables.editing import pins


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Pin:
    """A summary whose text is held, while its counts go on changing."""

    product_id: str
    """The product's id."""
    aspect: str
    """The summary's aspect, or `overall`."""
    rating: int
    """The summary's stars, or 0 for all ratings."""
    kind: PinKind
    """`own` for the shop's own words, and `earlier` for a text that the machine wrote."""
    text: str | None
    """Null while the summary is hidden."""
    revision: int | None
    """The revision that first had the text, if it was chosen by one."""
    pinned_at: datetime
    """When it was pinned."""


def pin_words(database: Database, product_id: str, group: Group, words: str) -> None:
    with editing(database, product_id) as connection:
        require_summary(connection, product_id, group)
        if review_id := repeats_hidden_review(connection, product_id, words):
            raise EditError(
                f"The text repeats words of the hidden review {review_id!r}. Word it another "
                "way, or unhide that review."
            )
        _store(connection, product_id, group, Text(text=words, pin="own"), None)


def pin_revision(database: Database, product_id: str, group: Group, revision: int) -> None:
    with editing(database, product_id) as connection:
        require_summary(connection, product_id, group)
        found = history.find(connection, product_id, group, revision)
        if found is None:
            raise NothingToEditError(
                f"That summary of {product_id!r} has no text at revision {revision}: it had "
                "none, or the text was too old to keep or was taken down. See: revsum history"
            )
        text, first = found
        _store(connection, product_id, group, replace(text, pin=text.pin or "earlier"), first)


def unpin(database: Database, product_id: str, group: Group) -> None:
    aspect, rating = group
    with editing(database, product_id) as connection:
        names = AspectNames.read(connection, product_id).within(aspect)
        its = in_groups(pins, product_id, [(name, rating) for name in names])
        if not connection.execute(pins.delete().where(its)).rowcount:
            raise NothingToEditError(f"{product_id!r} has no such pin. List them with: revsum pins")


def read_pins(database: Database, product_id: str | None = None) -> list[Pin]:
    """Each under its aspect's latest name. Of those of merged aspects, only the one that holds."""
    its, edit = pins.c, aspect_edits.c
    aspect = sa.func.coalesce(edit.becomes, its.aspect)
    is_hidden = sa.exists().where(
        hides.c.product_id == its.product_id,
        hides.c.review_id == "",
        (hides.c.aspect == "") | (hides.c.aspect == its.aspect),
    )
    query = (
        sa.select(its.product_id, aspect.label("aspect"), its.rating, its.pin.label("kind"))
        .add_columns(sa.case((~is_hidden, its.text)).label("text"), its.revision, its.pinned_at)
        .outerjoin_from(
            pins, aspect_edits, (edit.product_id == its.product_id) & (edit.aspect == its.aspect)
        )
        .order_by(its.product_id, aspect, its.rating, edit.becomes.is_not(None), its.aspect)
    )
    if product_id is not None:
        query = query.where(its.product_id == product_id)
    holding: dict[tuple[str, str, int], Pin] = {}
    with database.read() as connection:
        for pin in (Pin(**row) for row in select_rows(connection, query)):
            holding.setdefault((pin.product_id, pin.aspect, pin.rating), pin)
    return list(holding.values())


def _store(
    connection: sa.Connection, product_id: str, group: Group, text: Text, revision: int | None
) -> None:
    row = text.stored(product_id, group, revision=revision, pinned_at=now(connection))
    upsert(connection, pins, [row], replace=[each.name for each in pins.c if not each.primary_key])
