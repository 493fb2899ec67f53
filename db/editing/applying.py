"""What is published, given what a job wrote and the shop's edits. Callers hold the work row.

A hide outranks a pin, and a pin outranks the sentences that are left out.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

import sqlalchemy as sa

from db.connection import Database
from db.editing import history, sentences, texts
from db.editing.aspect_names import AspectNames
from db.editing.texts import Group, Text, TextRows, group_of, in_groups, select_rows
from db.feed import announce
from db.publication import Publication
from db.statements import Row, insert
from db.tables import OF_TEXT, hides, summaries
from db.tables.editing import left_out, originals, pins
from db.work import lock

_HAS_EDITS = sa.union_all(
    *(
        sa.select(table.c.product_id).filter_by(product_id=sa.bindparam("product_id"))
        for table in (hides, pins, left_out, originals)
    )
).limit(1)


class Edits:
    """One product's. An edit follows its aspect to a new name, unless that has its own pin."""

    def __init__(self, connection: sa.Connection, product_id: str) -> None:
        self._connection, self._product_id = connection, product_id
        hidden = sa.select(hides.c.aspect).filter_by(product_id=product_id, review_id="")
        self._hidden = set(connection.scalars(hidden))
        self._pins = texts.read_stored(connection, pins, product_id)
        self._left_out: defaultdict[Group, set[str]] = defaultdict(set)
        for row in select_rows(connection, left_out.select().filter_by(product_id=product_id)):
            self._left_out[group_of(row)].add(row["digest"])

    @cached_property
    def originals(self) -> dict[Group, Text]:
        return texts.read_stored(self._connection, originals, self._product_id)

    @cached_property
    def names(self) -> AspectNames:
        return AspectNames.read(self._connection, self._product_id)

    def within(self, group: Group) -> list[Group]:
        return [(name, group[1]) for name in self.names.within(group[0])]

    def is_hidden(self, aspect: str) -> bool:
        return not self._hidden.isdisjoint(("", aspect))

    def pin(self, group: Group) -> Text | None:
        return next((self._pins[each] for each in self.within(group) if each in self._pins), None)

    def digests(self, group: Group) -> set[str]:
        return {digest for each in self.within(group) for digest in self._left_out.get(each, ())}

    def touch(self, group: Group) -> bool:
        is_edited = (self._pins or self._left_out) and (self.pin(group) or self.digests(group))
        return bool(is_edited) or self.is_hidden(group[0])

    def original(self, group: Group, published: Text | None) -> Text | None:
        return self.originals.get(group) or (None if published and published.pin else published)

    def apply(
        self, groups: Collection[Group], written: Mapping[Group, Text | None]
    ) -> dict[Group, Text | None]:
        """Return what to publish, and keep the originals that it would lose."""
        edited, kept = {}, {}
        for group in groups:
            original = written.get(group)
            text = self.pin(group) or (
                original and sentences.without(original, self.digests(group))
            )
            if original and text != original:
                kept[group] = original
            edited[group] = None if self.is_hidden(group[0]) else text
        self._store_originals(kept)
        return edited

    def _store_originals(self, kept: Mapping[Group, Text]) -> None:
        stored, product_id = self.originals, self._product_id
        if stale := [group for group, text in stored.items() if kept.get(group) != text]:
            self._connection.execute(
                originals.delete().where(in_groups(originals, product_id, stale))
            )
        new = [text.stored(product_id, g) for g, text in kept.items() if stored.get(g) != text]
        insert(self._connection, originals, new)


def before_publishing(
    connection: sa.Connection, product_id: str, publication: Publication, changed: Collection[str]
) -> Publication:
    """The stored rows are still the earlier ones. What is returned is published."""
    rows = TextRows(publication.summaries, publication.citations, publication.sources)
    if connection.execute(_HAS_EDITS, {"product_id": product_id}).first():
        edits = Edits(connection, product_id)
        groups = set(filter(edits.touch, map(group_of, rows.summaries)))
        edited = edits.apply(groups, texts.from_rows(connection, product_id, rows, groups))
        rows = _with_texts(rows, texts.as_rows(connection, product_id, edited))
    history.note_changes(connection, product_id, _surviving(rows, changed), is_whole=True)
    return replace(publication, **rows._asdict())


def republish(connection: sa.Connection, product_id: str) -> None:
    """Bring the published texts into line with the edits, with no worker."""
    edits = Edits(connection, product_id)
    query = sa.select(summaries.c.aspect, summaries.c.rating, summaries.c.pin)
    groups = [
        (aspect, rating)
        for aspect, rating, pin in connection.execute(query.filter_by(product_id=product_id))
        if pin or (aspect, rating) in edits.originals or edits.touch((aspect, rating))
    ]
    published = texts.read_published(connection, product_id, groups)
    written = {group: edits.original(group, published.get(group)) for group in groups}
    edited = edits.apply(groups, written)
    if differing := {g: text for g, text in edited.items() if _differ(text, published.get(g))}:
        coming = texts.as_rows(connection, product_id, differing).summaries
        by_group = {group_of(row): row for row in coming}
        history.note_changes(connection, product_id, by_group, is_whole=False)
        texts.publish(connection, product_id, differing)


@contextmanager
def editing(database: Database, product_id: str) -> Iterator[sa.Connection]:
    """A transaction in which to change a product's edits. They are published as it ends."""
    with database.write() as connection:
        lock(connection, [product_id])
        yield connection
        republish(connection, product_id)
        announce(connection, {product_id: "updated"})


def _differ(one: Text | None, other: Text | None) -> bool:
    if one and other:
        return (one.text, one.pin, one.sources) != (other.text, other.pin, other.sources)
    return one is not other


def _with_texts(rows: TextRows, edited: TextRows) -> TextRows:
    new = {group_of(row): row for row in edited.summaries}
    behind = (r for r in rows.sources if r["position"] != OF_TEXT or group_of(r) not in new)
    return TextRows(
        [{**row, **new.get(group_of(row), {})} for row in rows.summaries],
        [*(row for row in rows.citations if group_of(row) not in new), *edited.citations],
        [*behind, *edited.sources],
    )


def _surviving(rows: TextRows, changed: Collection[str]) -> dict[Group, Row]:
    """The summaries, but for those that are withheld at once since a review of theirs changed."""
    links = (*rows.citations, *rows.sources) if changed else ()
    withheld = {group_of(row) for row in links if row["review_id"] in changed}
    return {
        group_of(row): row
        for row in rows.summaries
        if row["pin"] or not (group_of(row) in withheld or (changed and row["profile"] == "paper"))
    }
