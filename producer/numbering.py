"""Number the spool's rows that share an id and are different reviews all the same.

Numbers start again with each file, so that overlapping exports do not add up.
"""

import sqlite3
from collections.abc import Iterator

from db.values import MAX_ID_LENGTH
from producer.conversion import Entry

_SCHEMA = """
    CREATE TABLE occurrences (
        file, product_id TEXT, review_id TEXT, is_former, count,
        PRIMARY KEY (file, product_id, review_id, is_former)
    ) WITHOUT ROWID;
"""
_COUNT = """
    INSERT INTO occurrences VALUES (?, ?, ?, ?, 1)
    ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count
"""
_COUNTED = """
    SELECT count FROM occurrences WHERE (file, product_id, review_id, is_former) = (?, ?, ?, 0)
"""
_TELL_APART = f"""
    WITH kinds AS (
        SELECT product_id, review_id, distinction,
            row_number() OVER (PARTITION BY product_id, review_id ORDER BY min(rowid)) AS number
        FROM entries WHERE rowid > :start AND distinction IS NOT NULL
        GROUP BY product_id, review_id, distinction
    ), later AS MATERIALIZED (SELECT * FROM kinds WHERE number > 1)
    UPDATE entries
    SET review_id = substr(later.review_id, 1, {MAX_ID_LENGTH - 12}) || '-' || number,
        former = later.review_id || char(10) || former
    FROM later
    WHERE entries.rowid > :start
        AND (entries.product_id, entries.review_id, entries.distinction)
            = (later.product_id, later.review_id, later.distinction)
"""


class Numbering:
    def __init__(self, connection: sqlite3.Connection) -> None:
        connection.executescript(_SCHEMA)
        self._execute = connection.execute
        self._file = self._start = 0

    def end_file(self) -> None:
        """The second of two rows that differ only in their distinction gets the suffix -2."""
        self._execute(_TELL_APART, {"start": self._start})
        self._file += 1
        self._start = self._execute("SELECT max(rowid) FROM entries").fetchone()[0] or 0

    def review_id(self, entry: Entry) -> str:
        """A bare rating's id ends in its place among identical ones."""
        shared = entry.change.review_id
        return f"{shared}-{self._count(entry, shared, False)}" if entry.numbered else shared

    def pack_former(self, entry: Entry) -> str:
        """A line for each former id. No id holds a control character."""
        return "\n".join(
            f"{each}\t{self._file}\t{self._count(entry, each, True)}" if numbered else each
            for each, numbered in entry.former
            if each != entry.change.review_id
        )

    def unpack_former(self, product_id: str, packed: str) -> Iterator[str]:
        for line in filter(None, packed.split("\n")):
            former_id, *place = line.split("\t")
            if place:
                # Bare ratings whose id has not changed hold the first numbers.
                held = self._execute(_COUNTED, (int(place[0]), product_id, former_id)).fetchone()
                former_id += f"-{int(place[1]) + (held[0] if held else 0)}"
            yield former_id

    def _count(self, entry: Entry, review_id: str, is_former: bool) -> int:
        key = self._file, entry.change.product_id, review_id, is_former
        return int(self._execute(_COUNT, key).fetchone()[0])
