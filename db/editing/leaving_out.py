"""Leave single sentences out of a machine's text, and put them back."""

from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.editing import sentences, texts
from db.editing.applying import Edits, editing
from db.editing.refusals import EditError, NothingToEditError, require_summary
from db.editing.texts import CitedSentence, Group, in_groups, key_of
from db.statements import upsert
from db.tables.editing import left_out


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
        edits = Edits(connection, product_id)
        return [
            Sentence(
                position=each.position,
                id=sentences.digest(each.text),
                text=each.text,
                is_left_out=sentences.is_left_out(each, edits.digests(group)),
            )
            for each in _written(connection, edits, product_id, group)
        ]


def leave_out(database: Database, product_id: str, group: Group, sentence: str | int) -> None:
    with editing(database, product_id) as connection:
        edits = Edits(connection, product_id)
        if edits.pin(group):
            raise EditError("That summary is pinned. Unpin it, or pin it again in other words.")
        written = _written(connection, edits, product_id, group)
        chosen = _choose(written, sentence)
        out = {*edits.digests(group), sentences.digest(chosen.text)}
        staying = [each for each in written if not sentences.is_left_out(each, out)]
        if not staying:
            raise EditError("That is the only sentence left. Hide the text, or pin your own.")
        # Evidence that another sentence shares would take that one out too.
        digests = _digests(chosen).difference(*map(sentences.evidence, staying))
        rows = [key_of(product_id, group) | {"digest": each} for each in sorted(digests)]
        upsert(connection, left_out, rows)


def put_back(database: Database, product_id: str, group: Group, sentence: str | int) -> None:
    with editing(database, product_id) as connection:
        edits = Edits(connection, product_id)
        written = _written(connection, edits, product_id, group)
        chosen = _choose(written, sentence)
        # The others stay out by their words, should they lose their evidence with this one's.
        out = (each for each in written if sentences.is_left_out(each, edits.digests(group)))
        rows = [key_of(product_id, group) | {"digest": sentences.digest(e.text)} for e in out]
        upsert(connection, left_out, rows)
        its = in_groups(left_out, product_id, edits.within(group))
        connection.execute(left_out.delete().where(its, left_out.c.digest.in_(_digests(chosen))))


def _written(
    connection: sa.Connection, edits: Edits, product_id: str, group: Group
) -> list[CitedSentence]:
    require_summary(connection, product_id, group)
    text = edits.original(group, texts.read_published(connection, product_id, [group]).get(group))
    return [] if text is None or edits.is_hidden(group[0]) else sentences.split(text)


def _digests(sentence: CitedSentence) -> set[str]:
    return {sentences.digest(sentence.text), *sentences.evidence(sentence)}


def _choose(written: list[CitedSentence], named: str | int) -> CitedSentence:
    for each in written:
        key = sentences.digest(each.text)
        if named in (each.position, key) or sentences.digest(str(named)) == key:
            return each
    raise NothingToEditError(
        "That summary has no such sentence now; it may have been rewritten. Look at its "
        "sentences again."
    )
