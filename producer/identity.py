"""The ids of a row: its own, and those under which the first release may have stored it."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from producer.columns.meaning import Columns
from producer.errors import RowError
from producer.fields.cells import as_text, is_blank
from producer.fields.dates import parse_date
from producer.fields.ids import content_id
from producer.options import DateOrder

ReadId = Callable[[object, str], str]
IsOld = Callable[[str], bool]
"""Whether the first release stored reviews of this product. Former ids cost time to work out."""


class FormerId(NamedTuple):
    review_id: str
    numbered: bool
    """It was a bare rating, so its place among identical ones completes the id."""


def former_ids(
    row: Mapping[str, object], columns: Columns, created_at: datetime | None, read_id: ReadId
) -> tuple[FormerId, ...]:
    found: list[FormerId] = []
    for reading in columns.former:
        with suppress(RowError):  # Read that way, the row was rejected.
            cells = reading.cells(row)
            if "review_id" in cells and (given := read_id(cells["review_id"], "review_id")):
                found.append(FormerId(given, numbered=False))
                continue
            text, rating = as_text(cells.get("text"), "text"), reading.rating(cells)
            same_date = reading.by_field.get("created_at") == columns.by_field.get("created_at")
            for moment in [created_at] if same_date else _either_way(cells.get("created_at")):
                made = content_id(
                    title=as_text(cells.get("title"), "title"),
                    text=text,
                    rating=rating.value if rating else None,
                    author=author_of(cells),
                    created_at=moment,
                )
                found.append(FormerId(made, numbered=not text))
    return tuple(dict.fromkeys(found))


def _either_way(value: object) -> list[datetime | None]:
    """The date order of a column that is no longer read is not known."""
    if value is None:
        return [None]
    moments = []
    for order in DateOrder:
        with suppress(RowError):
            moments.append(parse_date(value, "created_at", order))
    return list(dict.fromkeys(moments))


def author_of(cells: Mapping[str, object]) -> str:
    author = cells.get("author", "")
    return str(author) if isinstance(author, dict | list) else as_text(author, "author")


def digest(*values: object) -> bytes:
    """Stands for values that are compared and not stored."""
    texts = ["" if is_blank(value) else str(value).strip() for value in values]
    return hashlib.blake2b(repr(texts).encode(), digest_size=12).digest()
