"""Hold the whole input on disk, so that it can be checked, de-duplicated and sorted first."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from db.values import ReviewChange
from producer.conversion import Entry

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE entries (
        product_id TEXT, review_id TEXT, updated_at TEXT, generated_id, withheld, deleted,
        rating, title, text, category, created_at
    );
    CREATE TABLE occurrences (
        product_id TEXT, review_id TEXT, count, PRIMARY KEY (product_id, review_id)
    ) WITHOUT ROWID;
"""
_ADD = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_COUNT_OCCURRENCE = """
    INSERT INTO occurrences VALUES (?, ?, 1)
    ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count
"""
# Where a shop hid one of two identical submissions, the one that it shows comes last and wins.
_INDEX = """
    CREATE INDEX IF NOT EXISTS in_order
    ON entries (product_id, review_id, generated_id AND withheld IS NOT NULL DESC)
"""
_IN_ORDER = """
    SELECT * FROM entries
    ORDER BY product_id, review_id, generated_id AND withheld IS NOT NULL DESC, rowid
"""


@dataclass(frozen=True, kw_only=True, slots=True)
class Verdict:
    """What the input as a whole says about one review."""

    change: ReviewChange
    withheld: str | None
    duplicates: int


class Spool:
    """A temporary SQLite table, which vanishes with the process however that ends."""

    def __init__(self) -> None:
        self._connection = sqlite3.connect("")
        self._connection.executescript(_SCHEMA)

    def close(self) -> None:
        self._connection.close()

    def start_file(self) -> None:
        """Bare ratings are numbered within each file, so overlapping exports do not add up."""
        self._connection.execute("DELETE FROM occurrences")

    def add(self, entry: Entry) -> None:
        change = entry.change
        review_id = change.review_id
        if entry.numbered:
            counted = self._connection.execute(_COUNT_OCCURRENCE, (change.product_id, review_id))
            review_id = f"{review_id}-{counted.fetchone()[0]}"
        self._connection.execute(
            _ADD,
            (
                change.product_id,
                review_id,
                _sortable(change.updated_at),
                int(entry.generated_id),
                entry.withheld,
                int(change.deleted),
                change.rating,
                change.title,
                change.text,
                change.category,
                _sortable(change.created_at),
            ),
        )

    def verdicts(self) -> Iterator[Verdict]:
        """One for each review, by product: the last row, unless an earlier one is newer."""
        self._connection.execute(_INDEX)
        for _, rows in groupby(self._connection.execute(_IN_ORDER), itemgetter(0, 1)):
            yield _verdict(rows)

    def first_reviews(self, count: int) -> tuple[ReviewChange, ...]:
        query = "SELECT * FROM entries WHERE withheld IS NULL ORDER BY rowid LIMIT ?"
        return tuple(_change(row) for row in self._connection.execute(query, (count,)))

    def mentions(self, product_id: str, review_id: str) -> bool:
        query = "SELECT 1 FROM entries WHERE product_id = ? AND review_id = ?"
        return self._connection.execute(query, (product_id, review_id)).fetchone() is not None


def _verdict(rows: Iterator[tuple[Any, ...]]) -> Verdict:
    winner = next(rows)
    newest, duplicates = winner[2] or "", 0
    for row in rows:
        duplicates += 1
        if row[2] is None or row[2] >= newest:
            winner, newest = row, row[2] or newest
    return Verdict(change=_change(winner), withheld=winner[4], duplicates=duplicates)


def _sortable(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="microseconds") if moment else None


def _change(row: tuple[Any, ...]) -> ReviewChange:
    product_id, review_id, updated, _, _, deleted, rating, title, text, category, created = row
    updated_at = datetime.fromisoformat(updated) if updated else None
    if deleted:
        return ReviewChange(
            product_id=product_id, review_id=review_id, updated_at=updated_at, deleted=True
        )
    return ReviewChange(
        product_id=product_id,
        review_id=review_id,
        rating=rating,
        title=title,
        text=text,
        category=category,
        created_at=datetime.fromisoformat(created) if created else None,
        updated_at=updated_at,
    )
