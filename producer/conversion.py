"""Turn one row of a file, or one record, into a change to a review."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from db.values import ReviewChange
from producer.columns import Columns
from producer.errors import RowError
from producer.fields.cells import as_text, is_blank, is_missing, parse_flag
from producer.fields.dates import parse_date
from producer.fields.ids import content_id, parse_exported_id
from producer.fields.moderation import withheld_because
from producer.fields.ratings import Rating, parse_rating
from producer.fields.text import clean_line, clean_text
from producer.layouts import name_key
from producer.limits import MAX_CATEGORY_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from producer.options import DateOrder, ReadOptions


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """A change, and what else must be known to weigh it against other rows."""

    change: ReviewChange
    generated_id: bool = False
    numbered: bool = False
    """A bare rating with no id. Identical ones are each a real rating."""
    withheld: str | None = None
    """Why the shop does not show the review. The change is then a deletion."""


@dataclass(frozen=True, slots=True)
class Skip:
    """A row that is no review of any product."""

    reason: str


class Converter:
    """Reads the rows of one file by its columns and its layout's quirks."""

    def __init__(
        self,
        columns: Columns,
        options: ReadOptions,
        read_id: Callable[[object, str], str] = parse_exported_id,
    ) -> None:
        self._columns = columns.by_field
        self._layout = columns.layout
        self._options = options
        self._read_id = read_id
        self._sources = [
            (field, name) for field, names in self._columns.items() for name in reversed(names)
        ]
        self._moderated = not self._columns.keys().isdisjoint({"status", "hidden", "reply_to"})
        named = {*self._layout.columns.get("status", ()), options.columns.get("status")}
        self._certain_statuses = {name_key(name) for name in named if name}
        self.date_order: DateOrder | None = options.date_order

    def convert(self, row: Mapping[str, object]) -> Entry | Skip:
        """Raise RowError if the row cannot be used."""
        cells = self._cells(row)
        product_id = self._product(cells)
        if product_id in self._layout.shop_products:
            return Skip("review of the shop")
        review_id = self._read_id(cells["review_id"], "review_id") if "review_id" in cells else ""
        withheld = self._withheld(row, cells) if self._moderated else None
        if not product_id:
            if withheld:
                return Skip(withheld)
            raise RowError("product_id is missing")
        deleted = bool(withheld) or ("deleted" in cells and parse_flag(cells["deleted"], "deleted"))
        updated_at = self._date(cells, "updated_at")
        if deleted and review_id:
            change = ReviewChange(
                product_id=product_id, review_id=review_id, updated_at=updated_at, deleted=True
            )
            return Entry(change=change, withheld=withheld)

        title = _prose(cells, "title", MAX_TITLE_LENGTH)
        text = _prose(cells, "text", MAX_TEXT_LENGTH)
        cleaned_text = clean_text(text)
        rating = self._rating(cells)
        if rating is None and not cleaned_text:
            if withheld:
                return Skip(withheld)
            raise RowError("a deletion needs a review_id" if deleted else "no text and no rating")
        created_at = self._date(cells, "created_at")
        change = ReviewChange(
            product_id=product_id,
            review_id=review_id
            or content_id(
                title=title,
                text=text,
                rating=rating.value if rating else None,
                author=_author(cells),
                created_at=created_at,
            ),
            rating=rating.stars(self._options.rating_scale) if rating else None,
            title=clean_line(title),
            text=cleaned_text,
            category=clean_line(_prose(cells, "category", MAX_CATEGORY_LENGTH)) or None,
            created_at=created_at,
            updated_at=updated_at,
            deleted=deleted,
        )
        return Entry(
            change=change,
            generated_id=not review_id,
            numbered=not review_id and not text,
            withheld=withheld,
        )

    def rating(self, row: Mapping[str, object]) -> Rating | None:
        """The row's rating as written, with the scale that the row gives."""
        return self._rating(self._cells(row))

    def _cells(self, row: Mapping[str, object]) -> dict[str, object]:
        """For each field, the first of its columns that is not blank."""
        return {field: row[name] for field, name in self._sources if not is_blank(row.get(name))}

    def _rating(self, cells: Mapping[str, object]) -> Rating | None:
        rating = parse_rating(cells.get("rating"))
        if rating is None or (rating.value == 0 and self._layout.zero_is_unrated):
            return None
        if "rating_scale" in cells and (scale := parse_rating(cells["rating_scale"])):
            return Rating(rating.value, rating.scale or scale.value)
        return rating

    def _date(self, cells: Mapping[str, object], field: str) -> datetime | None:
        return parse_date(cells[field], field, self.date_order) if field in cells else None

    def _product(self, cells: Mapping[str, object]) -> str:
        if "product_id" not in self._columns:
            return (self._options.product or "").strip()
        value = cells.get("product_id")
        if self._layout.product_is_list and isinstance(value, str | list):
            value = next(iter(value.split(",") if isinstance(value, str) else value), None)
        return self._read_id(value, "product_id")

    def _withheld(self, row: Mapping[str, object], cells: Mapping[str, object]) -> str | None:
        parent = cells.get("reply_to")
        if not is_missing(parent) and as_text(parent, "reply_to").strip() not in ("0", "0.0"):
            return "reply"
        for name in self._columns.get("status", ()):
            certain = name_key(name) in self._certain_statuses
            if reason := withheld_because(row.get(name), name, certainly_status=certain):
                return reason
        for name in self._columns.get("hidden", ()):
            if parse_flag(row.get(name), name):
                return "spam" if "spam" in name.casefold() else "unpublished"
        return None


def _prose(cells: Mapping[str, object], field: str, limit: int) -> str:
    text = as_text(cells.get(field, ""), field)
    if len(text) > limit:
        raise RowError(f"{field} has {len(text):,} characters; the limit is {limit:,}")
    return text


def _author(cells: Mapping[str, object]) -> str:
    author = cells.get("author", "")
    return str(author) if isinstance(author, dict | list) else as_text(author, "author")
