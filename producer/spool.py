"""Hold the whole input on disk, so that it can be checked, de-duplicated and sorted first."""

import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from db.values import ReviewChange
from producer.conversion import Entry
from producer.numbering import Numbering

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE entries (
        product_id TEXT, review_id TEXT, updated_at TEXT, generated_id, withheld, deleted,
        rating, title, text, version, created_at, distinction, former
    );
"""
_ADD = "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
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
        self._numbering = Numbering(self._connection)
        self._labels: dict[tuple[str, str], tuple[str, str, str]] = {}

    def close(self) -> None:
        self._connection.close()

    def end_file(self) -> None:
        self._numbering.end_file()

    def add(self, entry: Entry) -> None:
        change = entry.change
        review_id, updated = self._numbering.review_id(entry), _sortable(change.updated_at)
        self._connection.execute(
            _ADD,
            (
                change.product_id,
                review_id,
                updated,
                int(entry.generated_id),
                entry.withheld,
                int(change.deleted),
                change.rating,
                change.title,
                change.text,
                change.version,
                _sortable(change.created_at),
                entry.distinction,
                self._numbering.pack_former(entry) if entry.former else "",
            ),
        )
        # One row speaks for the product, or each batch would undo what the one before it stored.
        for field in ("category", "product_name"):
            if (label := getattr(change, field)) and not change.deleted:
                key, bid = (change.product_id, field), (updated or "", review_id, label)
                if key not in self._labels or bid[:2] >= self._labels[key][:2]:
                    self._labels[key] = bid

    def verdicts(self) -> Iterator[Verdict]:
        """One for each review, by product: the last row, unless an earlier one is newer."""
        self._connection.execute(_INDEX)
        for _, rows in groupby(self._connection.execute(_IN_ORDER), itemgetter(0, 1)):
            yield self._verdict(rows)

    def first_reviews(self, count: int) -> tuple[ReviewChange, ...]:
        query = "SELECT * FROM entries WHERE withheld IS NULL ORDER BY rowid LIMIT ?"
        return tuple(self._change(row) for row in self._connection.execute(query, (count,)))

    def mentions(self, product_id: str, review_id: str | None) -> bool:
        query = "SELECT 1 FROM entries WHERE product_id = ? AND review_id = ?"
        return self._connection.execute(query, (product_id, review_id)).fetchone() is not None

    def _verdict(self, rows: Iterator[tuple[Any, ...]]) -> Verdict:
        winner = next(rows)
        newest, duplicates, packed = winner[2] or "", 0, {winner[12]: None}
        for row in rows:
            duplicates += 1
            packed[row[12]] = None
            if row[2] is None or row[2] >= newest:
                winner, newest = row, row[2] or newest
        former = dict.fromkeys(self._numbering.unpack_former(winner[0], "\n".join(packed)))
        return Verdict(
            change=self._change(winner, former), withheld=winner[4], duplicates=duplicates
        )

    def _change(self, row: tuple[Any, ...], former: Collection[str] = ()) -> ReviewChange:
        product_id, review_id, updated, _, _, deleted, rating, title, text, version = row[:10]
        twins = {each for each in former if self.mentions(product_id, each)}
        own = tuple(each for each in former if each not in twins)
        updated_at = datetime.fromisoformat(updated) if updated else None
        if deleted:
            return ReviewChange(
                product_id=product_id,
                review_id=review_id,
                updated_at=updated_at,
                deleted=True,
                former_ids=own,
            )
        return ReviewChange(
            product_id=product_id,
            review_id=review_id,
            rating=rating,
            title=title,
            text=text,
            category=self._label(product_id, "category"),
            product_name=self._label(product_id, "product_name"),
            version=version,
            created_at=datetime.fromisoformat(row[10]) if row[10] else None,
            updated_at=updated_at,
            former_ids=own,
            twin_ids=tuple(sorted(twins)),
        )

    def _label(self, product_id: str, field: str) -> str | None:
        bid = self._labels.get((product_id, field))
        return bid[2] if bid else None


def _sortable(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="microseconds") if moment else None
