"""Leave single sentences out of a machine's text, and put them back."""

from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import with_config

from db import sentences, texts
from db.connection import Database
from db.editing import Edits, editing
from db.refusals import EditError, NothingToEditError, require_summary
from db.statements import upsert
from db.tables.editing import left_out
from db.texts import Group, in_groups, key_of


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Sentence:
    """A sentence that the machine wrote for a summary."""

    position: int
    """Its place among all that were written, from 0. An update may give it to another."""
    id: str
    """Made from its words, so it never comes to mean another sentence."""
    text: str
    """As it was written."""
    is_left_out: bool
    """Whether the shop keeps it out of the summary."""


def read_sentences(database: Database, product_id: str, group: Group) -> list[Sentence]:
    """There are none while the summary is hidden."""
    with database.read() as connection:
        return _sentences(connection, Edits(connection, product_id), product_id, group)


def leave_out(database: Database, product_id: str, group: Group, sentence: str | int) -> None:
    with editing(database, product_id) as connection:
        edits = Edits(connection, product_id)
        if edits.pin(group):
            raise EditError("That summary is pinned. Unpin it, or pin it again in other words.")
        found = _sentences(connection, edits, product_id, group)
        digest = _choose(found, sentence)
        if all(each.is_left_out or each.id == digest for each in found):
            raise EditError("That is the only sentence left. Hide the text, or pin your own.")
        upsert(connection, left_out, [key_of(product_id, group) | {"digest": digest}])


def put_back(database: Database, product_id: str, group: Group, sentence: str | int) -> None:
    with editing(database, product_id) as connection:
        edits = Edits(connection, product_id)
        digest = _choose(_sentences(connection, edits, product_id, group), sentence)
        its = in_groups(left_out, product_id, edits.within(group))
        connection.execute(left_out.delete().where(its, left_out.c.digest == digest))


def _sentences(
    connection: sa.Connection, edits: Edits, product_id: str, group: Group
) -> list[Sentence]:
    require_summary(connection, product_id, group)
    text = edits.original(group, texts.read_published(connection, product_id, [group]).get(group))
    if text is None or edits.is_hidden(group[0]):
        return []
    digests = edits.digests(group)
    return [
        Sentence(position=position, id=key, text=words, is_left_out=key in digests)
        for position, words, *_ in sentences.split(text)
        for key in [sentences.digest(words)]
    ]


def _choose(found: list[Sentence], named: str | int) -> str:
    for each in found:
        if named in (each.position, each.id) or sentences.digest(str(named)) == each.id:
            return each.id
    raise NothingToEditError(
        "That summary has no such sentence now; it may have been rewritten. Look at its "
        "sentences again."
    )
