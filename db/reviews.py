"""Store changes to reviews and queue their products, in one transaction."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from db.aliases import recognise
from db.connection import Database
from db.editing.retracting import tie_own_words
from db.feed import Kind, announce
from db.forgetting import forget_words
from db.recipes import choose_recipes
from db.removal import published, remove_reviews
from db.statements import Row, chunks, insert, select_reviews, upsert
from db.tables import REVIEW_KEY, products, review_aliases, reviews, tombstones
from db.values import RecipeChoice, ReviewChange, StoreCounts
from db.withholding import disown_cache, unlink_reviews
from db.work import lock, make_due

_CONTENT = ("rating", "title", "text", "created_at", "version")
_COLUMNS = (*REVIEW_KEY, *_CONTENT, "updated_at")
_LABELS = ("category", "name")


@dataclass(slots=True)
class _Plan:
    """The writes that a batch needs, given what is stored."""

    counts: StoreCounts = field(default_factory=StoreCounts)
    added: list[Row] = field(default_factory=list)
    replaced: list[Row] = field(default_factory=list)
    buried: list[Row] = field(default_factory=list)
    edited: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    reworded: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    earlier_words: defaultdict[str, dict[str, str]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    removed: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    changed_reviews: Counter[str] = field(default_factory=Counter)

    def consider(self, change: ReviewChange, stored: Row | None, tombstone: Row | None) -> None:
        is_erased = tombstone and tombstone["erased"]
        if is_erased and not change.deleted:
            self.counts.erased += 1
        elif not is_erased and _is_stale(change, stored, tombstone):
            self.counts.stale += 1
        elif change.deleted:
            self._delete(change, stored)
        else:
            self._write(change, stored)

    def remove(self, product_id: str, review_id: str) -> None:
        self.removed[product_id].append(review_id)
        self.changed_reviews[product_id] += 1

    def _delete(self, change: ReviewChange, stored: Row | None) -> None:
        if change.updated_at:
            key = {name: getattr(change, name) for name in REVIEW_KEY}
            self.buried.append(key | {"deleted_at": change.updated_at, "erased": False})
        if stored is None:
            self.counts.unchanged += 1
            return
        self.counts.deleted += 1
        self.remove(change.product_id, change.review_id)

    def _write(self, change: ReviewChange, stored: Row | None) -> None:
        product_id = change.product_id
        labels = self.labels.setdefault(product_id, {})
        if change.category:
            labels["category"] = change.category
        if change.product_name:
            labels["name"] = change.product_name
        row: dict[str, Any] = {name: getattr(change, name) for name in _COLUMNS}
        if stored is None:
            self.counts.added += 1
            self.added.append(row)
            self.changed_reviews[product_id] += 1
            return
        # An undated version must not open the door to versions older than the last dated one.
        row["updated_at"] = change.updated_at or stored["updated_at"]
        differing = {name for name in _COLUMNS if row[name] != stored[name]}
        if differing:
            self.replaced.append(row)
        if differing & {"text", "rating"}:
            self.edited[product_id].append(change.review_id)
        if "text" in differing:
            self.reworded[product_id].append(change.review_id)
        if differing & {"title", "text"}:
            words = f"{stored['title']}\n{stored['text']}"
            self.earlier_words[product_id][change.review_id] = words
        if differing.isdisjoint(_CONTENT):
            self.counts.unchanged += 1
        else:
            self.counts.changed += 1
            self.changed_reviews[product_id] += 1


def store_changes(
    database: Database, changes: Sequence[ReviewChange], recipe: RecipeChoice
) -> StoreCounts:
    """Apply at most one change per review. Keep batches small: they hold up heartbeats."""
    plan = _Plan()
    with database.write() as connection:
        locked = lock(connection, (change.product_id for change in changes), create=True)
        recognised = recognise(connection, changes)
        keys = [(change.product_id, change.review_id) for change in recognised.changes]
        # A product that has never been queued has no reviews to compare with.
        known = [key for key in keys if locked[key[0]].wanted_revision]
        stored = select_reviews(connection, reviews, known)
        buried = select_reviews(connection, tombstones, keys)
        for key, change in zip(keys, recognised.changes, strict=True):
            plan.consider(change, stored.get(key), buried.get(key))
        for key in recognised.superseded:
            plan.counts.superseded += 1
            plan.remove(*key)

        relabelled = _store_products(connection, plan.labels)
        recategorised = [each for each, names in relabelled.items() if "category" in names]
        insert(connection, reviews, plan.added)
        upsert(connection, reviews, plan.replaced, replace=_COLUMNS[len(REVIEW_KEY) :])
        upsert(connection, tombstones, plan.buried, replace=["deleted_at"])
        for product_id, review_ids in plan.edited.items():
            unlink_reviews(connection, product_id, review_ids)
        tied = [
            product_id
            for product_id, words in plan.earlier_words.items()
            if tie_own_words(connection, product_id, words)
        ]
        for product_id, review_ids in plan.reworded.items():
            disown_cache(connection, product_id, review_ids)
            # A later delete would not know the earlier words.
            earlier = [stored[product_id, each]["text"] for each in review_ids]
            forget_words(connection, product_id, earlier)
        emptied = [
            product_id
            for product_id, review_ids in plan.removed.items()
            if remove_reviews(connection, product_id, review_ids) == "deleted"
        ]

        due = dict(plan.changed_reviews)
        retreated = choose_recipes(connection, map(locked.__getitem__, plan.labels), recipe)
        for product_id in (*retreated, *recategorised):
            due.setdefault(product_id, 1)
        for product_id in emptied:
            del due[product_id]
        make_due(connection, locked, due)

        altered = published(connection, {*plan.edited, *plan.removed, *relabelled, *tied})
        kinds: dict[str, Kind] = dict.fromkeys(altered, "updated")
        announce(connection, kinds | dict.fromkeys(emptied, "deleted"))
    return plan.counts


def stored_review_ids(database: Database, product_id: str) -> dict[str, str | None]:
    """Each with its alias, if its row now gives another id."""
    same = (review_aliases.c[name] == reviews.c[name] for name in REVIEW_KEY)
    query = (
        sa.select(reviews.c.review_id, review_aliases.c.alias)
        .outerjoin_from(reviews, review_aliases, sa.and_(*same))
        .where(reviews.c.product_id == product_id)
        .order_by(reviews.c.review_id)
    )
    with database.read() as connection:
        return {row.review_id: row.alias for row in connection.execute(query)}


def _is_stale(change: ReviewChange, stored: Row | None, tombstone: Row | None) -> bool:
    if change.updated_at is None:
        return False
    if stored and stored["updated_at"] and change.updated_at < stored["updated_at"]:
        return True
    if not tombstone:
        return False
    # Many shops delete without touching updated_at, so a deletion wins a tie.
    if change.deleted:
        return bool(change.updated_at < tombstone["deleted_at"])
    return bool(change.updated_at <= tombstone["deleted_at"])


def _store_products(
    connection: sa.Connection, labels: Mapping[str, Mapping[str, str]]
) -> dict[str, set[str]]:
    """Add the new products, and return the columns that changed in each of the old ones."""
    stored = {
        row["product_id"]: dict(row)
        for chunk in chunks(labels)
        for row in connection.execute(
            products.select().where(products.c.product_id.in_(chunk))
        ).mappings()
    }
    rows, relabelled = [], {}
    for product_id, given in labels.items():
        if product_id not in stored:
            rows.append(
                {"product_id": product_id, "revision": 0, **dict.fromkeys(_LABELS), **given}
            )
        elif differing := {name for name in given if given[name] != stored[product_id][name]}:
            rows.append({**stored[product_id], **given})
            relabelled[product_id] = differing
    upsert(connection, products, rows, replace=_LABELS)
    return relabelled
