"""Turn one row of a file, or one record, into a change to a review."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from db.values import ReviewChange
from producer.columns import Columns
from producer.errors import RowError
from producer.fields.cells import as_text, is_blank, is_missing, parse_flag
from producer.fields.dates import parse_date
from producer.fields.ids import content_id, parse_exported_id
from producer.fields.moderation import withheld_because
from producer.fields.ratings import Rating, parse_rating
from producer.fields.text import clean_line, clean_text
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
        named = {*self._layout.columns.get("status", ()), options.columns.get("status")}
        self._certain_statuses = {name.casefold() for name in named if name}
        self.date_order: DateOrder | None = options.date_order

    def convert(self, row: Mapping[str, object]) -> Entry | Skip:
        """Raise RowError if the row cannot be used."""
        product_id = self._product(row)
        if product_id in self._layout.shop_products:
            return Skip("review of the shop")
        review_id = self._read_id(self._cell(row, "review_id"), "review_id")
        withheld = self._withheld(row)
        if not product_id:
            if withheld:
                return Skip(withheld)
            raise RowError("product_id is missing")
        deleted = parse_flag(self._cell(row, "deleted"), "deleted") or withheld is not None
        updated_at = parse_date(self._cell(row, "updated_at"), "updated_at", self.date_order)
        if deleted and review_id:
            change = ReviewChange(
                product_id=product_id, review_id=review_id, updated_at=updated_at, deleted=True
            )
            return Entry(change=change, withheld=withheld)

        title = self._prose(row, "title", MAX_TITLE_LENGTH)
        text = self._prose(row, "text", MAX_TEXT_LENGTH)
        cleaned_text = clean_text(text)
        rating = self.rating(row)
        if rating is None and not cleaned_text:
            if withheld:
                return Skip(withheld)
            raise RowError("a deletion needs a review_id" if deleted else "no text and no rating")
        created_at = parse_date(self._cell(row, "created_at"), "created_at", self.date_order)
        change = ReviewChange(
            product_id=product_id,
            review_id=review_id
            or content_id(
                title=title,
                text=text,
                rating=rating.value if rating else None,
                author=self._author(row),
                created_at=created_at,
            ),
            rating=rating.stars(self._options.rating_scale) if rating else None,
            title=clean_line(title),
            text=cleaned_text,
            category=clean_line(self._prose(row, "category", MAX_CATEGORY_LENGTH)) or None,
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
        rating = parse_rating(self._cell(row, "rating"))
        if rating is None or (rating.value == 0 and self._layout.zero_is_unrated):
            return None
        if rating.scale is None and (scale := parse_rating(self._cell(row, "rating_scale"))):
            return Rating(rating.value, scale.value)
        return rating

    def _cell(self, row: Mapping[str, object], field: str) -> object:
        for name in self._columns.get(field, ()):
            if not is_blank(value := row.get(name)):
                return value
        return None

    def _product(self, row: Mapping[str, object]) -> str:
        if "product_id" not in self._columns:
            return (self._options.product or "").strip()
        value = self._cell(row, "product_id")
        if self._layout.product_is_list and isinstance(value, str | list):
            value = next(iter(value.split(",") if isinstance(value, str) else value), None)
        return self._read_id(value, "product_id")

    def _prose(self, row: Mapping[str, object], field: str, limit: int) -> str:
        text = as_text(self._cell(row, field), field)
        if len(text) > limit:
            raise RowError(f"{field} has {len(text):,} characters; the limit is {limit:,}")
        return text

    def _author(self, row: Mapping[str, object]) -> str:
        author = self._cell(row, "author")
        return as_text(str(author) if isinstance(author, dict | list) else author, "author")

    def _withheld(self, row: Mapping[str, object]) -> str | None:
        parent = self._cell(row, "reply_to")
        if not is_missing(parent) and as_text(parent, "reply_to").strip() not in ("0", "0.0"):
            return "reply"
        for name in self._columns.get("status", ()):
            certain = name.casefold() in self._certain_statuses
            if reason := withheld_because(row.get(name), name, certainly_status=certain):
                return reason
        for name in self._columns.get("hidden", ()):
            if parse_flag(row.get(name), name):
                return "spam" if "spam" in name.casefold() else "unpublished"
        return None
