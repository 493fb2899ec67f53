"""Recognise reviews that the first release stored under other ids than their rows now give.

That release read columns by name alone, and an id made from content depends on what is read. A
review keeps its stored id, since citations, hides and erasures refer to it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from db.connection import Database
from db.statements import select_reviews, upsert
from db.tables import review_aliases, reviews, tombstones
from db.values import ReviewChange

Key = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Recognised:
    changes: Sequence[ReviewChange]
    """Under the ids that they are stored by."""
    superseded: Sequence[Key] = ()
    """Stored reviews that turn out to be further copies of one of these."""


def has_old_reviews(database: Database, product_id: str) -> bool:
    query = sa.exists().where(review_aliases.c.product_id == product_id)
    with database.read() as connection:
        return bool(connection.scalar(sa.select(query)))


def recognise(connection: sa.Connection, changes: Sequence[ReviewChange]) -> Recognised:
    """Give each change its stored id, and remember new matches. The products must be locked."""
    if not connection.scalar(sa.select(sa.exists(review_aliases.select()))):
        return Recognised(changes)
    keys = [(change.product_id, change.review_id) for change in changes]
    former = [
        (change.product_id, each)
        for change in changes
        for each in (*change.former_ids, *change.twin_ids)
    ]
    matched = select_reviews(connection, review_aliases, keys, by="alias")
    old = select_reviews(connection, review_aliases, former)
    if not matched and not old:
        return Recognised(changes)
    stored = select_reviews(connection, reviews, [*keys, *old])
    buried = select_reviews(connection, tombstones, list(old))
    erased = {key for key, tombstone in buried.items() if tombstone["erased"]}
    free = {key for key, row in old.items() if row["alias"] is None}
    own = set(keys)

    renamed, superseded, matches = [], [], []
    for key, change in zip(keys, changes, strict=True):
        product_id, review_id = key
        candidates = [(product_id, each) for each in change.former_ids]
        twins = [(product_id, each) for each in change.twin_ids]
        if key in stored:
            target = key
        elif key in matched and (product_id, matched[key]["review_id"]) not in own:
            target = product_id, matched[key]["review_id"]
        else:
            # Rows that were once one review are all kept out by its erasure.
            barred = [] if change.deleted else [k for k in candidates + twins if k in erased]
            unmatched = sorted((k for k in candidates if k in free), key=lambda k: k not in stored)
            target = next(iter(barred + unmatched), key)
            if target in unmatched:
                matches.append({"product_id": product_id, "review_id": target[1], "alias": key[1]})
        free.discard(target)
        if target not in erased:
            copies = [each for each in candidates if each in free and each in stored]
            free.difference_update(copies)
            superseded += copies
        renamed.append(change if target[1] == review_id else replace(change, review_id=target[1]))
    upsert(connection, review_aliases, matches, replace=["alias"])
    return Recognised(renamed, superseded)
