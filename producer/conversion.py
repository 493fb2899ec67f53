"""Turn one row of a file, or one record, into a change to a review."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from db.values import ReviewChange
from producer.columns.meaning import Columns
from producer.errors import RowError
from producer.fields.cells import as_lines, as_text, is_missing, is_placeholder, parse_flag
from producer.fields.dates import UnsettledDateError, parse_date
from producer.fields.ids import content_id, id_in_link, parse_exported_id
from producer.fields.moderation import withheld_because
from producer.fields.ratings import Rating
from producer.fields.text import clean_line, clean_text
from producer.identity import FormerId, IsOld, ReadId, author_of, digest, former_ids
from producer.layouts import name_key
from producer.limits import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from producer.options import ReadOptions

_T = TypeVar("_T")
_LABELS = {"pros": "Pros: ", "cons": "Cons: "}


@dataclass(frozen=True, kw_only=True, slots=True)
class Entry:
    """A change, and what else must be known to weigh it against other rows."""

    change: ReviewChange
    generated_id: bool = False
    numbered: bool = False
    """A bare rating with no id. Identical ones are each a real rating."""
    distinction: bytes | None = None
    """Rows of one file that share an id and differ in this are different reviews."""
    former: tuple[FormerId, ...] = ()
    withheld: str | None = None
    """Why the shop does not show the review. The change is then a deletion."""
    unreadable: Mapping[str, str] | None = None
    """The cause, for each optional field that was left out."""


@dataclass(frozen=True, slots=True)
class Skip:
    """A row that is no review of any product."""

    reason: str


class _Extras:
    """A row's optional fields. One that cannot be read is left out, and the review is kept."""

    def __init__(self, cells: Mapping[str, object]) -> None:
        self._cells = cells
        self.unreadable: dict[str, str] = {}

    def read(self, field: str, parse: Callable[[object, str], _T]) -> _T | None:
        if field not in self._cells:
            return None
        try:
            return parse(self._cells[field], field)
        except UnsettledDateError:
            raise
        except RowError as error:
            self.unreadable[field] = str(error)
            return None


class Converter:
    """Reads the rows of one file by its columns and its layout's quirks."""

    def __init__(
        self,
        columns: Columns,
        options: ReadOptions,
        is_old: IsOld,
        read_id: ReadId = parse_exported_id,
    ) -> None:
        self._is_old = is_old
        self.columns = columns
        self._by_field = columns.by_field
        self._layout = columns.layout
        self._options = options
        self._read_id = read_id
        self._moderated = not self._by_field.keys().isdisjoint({"status", "hidden", "reply_to"})
        named = {*self._layout.columns.get("status", ()), options.columns.get("status")}
        self._certain_statuses = {name_key(name) for name in named if name}
        self._id_is_found = "review_id" in columns.found_by_content

    def convert(self, row: Mapping[str, object]) -> Entry | Skip:
        """Raise RowError if the row cannot be used."""
        cells = self.columns.cells(row)
        extras = _Extras(cells)
        product_id = self._product(cells)
        if product_id in self._layout.shop_products:
            return Skip("review of the shop")
        review_id = self._review_id(cells, extras)
        withheld = self._withheld(row, cells) if self._moderated else None
        if not product_id:
            if withheld:
                return Skip(withheld)
            raise RowError("product_id is missing")
        deleted = bool(withheld) or ("deleted" in cells and parse_flag(cells["deleted"], "deleted"))
        updated_at = extras.read("updated_at", self._date)
        has_former = bool(self.columns.former) and self._is_old(product_id)
        if deleted and review_id and not has_former:
            return _deletion(product_id, review_id, updated_at, withheld)

        text, cleaned_text = _text(cells, extras)
        rating, stars = self._rating(cells, extras)
        if rating is None and not cleaned_text:
            if deleted and review_id:
                return _deletion(product_id, review_id, updated_at, withheld)
            if withheld:
                return Skip(withheld)
            raise RowError("a deletion needs a review_id" if deleted else "no text and no rating")
        title = extras.read("title", _title) or ""
        created_at = extras.read("created_at", self._date)
        made_id, distinction = "", None
        if not review_id or self._id_is_found:
            made_id = content_id(
                title=title,
                text=text,
                rating=rating.value if rating else None,
                author=author_of(cells),
                created_at=created_at,
            )
        if review_id and self._id_is_found and not (updated_at or deleted):
            # The sample may have missed that the column repeats.
            distinction = digest(made_id)
        elif not review_id and text:
            # Of the columns that an id is not made from, those that may tell two reviews apart.
            unused = [cells.get("version"), *map(row.get, self.columns.telling)]
            distinction = digest(*unused, *map(cells.get, extras.unreadable))
        change = ReviewChange(
            product_id=product_id,
            review_id=review_id or made_id,
            rating=stars,
            title=clean_line(title),
            text=cleaned_text,
            category=extras.read("category", _label),
            product_name=extras.read("product_name", _label),
            version=extras.read("version", _version),
            created_at=created_at,
            updated_at=updated_at,
            deleted=deleted,
        )
        return Entry(
            change=change,
            generated_id=not review_id,
            numbered=not review_id and not text,
            distinction=distinction,
            former=former_ids(row, self.columns, created_at, self._read_id) if has_former else (),
            withheld=withheld,
            unreadable=None if deleted else extras.unreadable,
        )

    def _review_id(self, cells: Mapping[str, object], extras: _Extras) -> str:
        if "review_id" not in cells:
            return ""
        if self._layout.id_link in self._by_field["review_id"]:
            return extras.read("review_id", id_in_link) or ""
        if self._id_is_found:
            return extras.read("review_id", self._read_id) or ""
        return self._read_id(cells["review_id"], "review_id")

    def _rating(
        self, cells: Mapping[str, object], extras: _Extras
    ) -> tuple[Rating | None, float | None]:
        """Under its own name, a bad rating rejects the row: its values may have shifted."""

        def read(*_: object) -> tuple[Rating | None, float | None]:
            rating = self.columns.rating(cells)
            return rating, rating.stars(self.columns.rating_scale) if rating else None

        if "rating" in self.columns.found_by_content:
            return extras.read("rating", read) or (None, None)
        return read()

    def _date(self, value: object, field: str) -> datetime | None:
        return parse_date(value, field, self.columns.date_order)

    def _product(self, cells: Mapping[str, object]) -> str:
        if "product_id" not in self._by_field:
            return (self._options.product or "").strip()
        value = cells.get("product_id")
        if self._layout.product_is_list and isinstance(value, str | list):
            value = next(iter(value.split(",") if isinstance(value, str) else value), None)
        return self._read_id(value, "product_id")

    def _withheld(self, row: Mapping[str, object], cells: Mapping[str, object]) -> str | None:
        parent = cells.get("reply_to")
        if not is_missing(parent) and as_text(parent, "reply_to").strip() not in ("0", "0.0"):
            return "reply"
        for name in self._by_field.get("status", ()):
            certain = name_key(name) in self._certain_statuses
            if reason := withheld_because(row.get(name), name, certainly_status=certain):
                return reason
        for name in self._by_field.get("hidden", ()):
            if parse_flag(row.get(name), name):
                return "spam" if "spam" in name.casefold() else "unpublished"
        return None


def _deletion(
    product_id: str, review_id: str, updated_at: datetime | None, withheld: str | None
) -> Entry:
    change = ReviewChange(
        product_id=product_id, review_id=review_id, updated_at=updated_at, deleted=True
    )
    return Entry(change=change, withheld=withheld)


def _text(cells: Mapping[str, object], extras: _Extras) -> tuple[str, str]:
    """The body with the pros and cons: as written, and cleaned."""
    text = _within(as_text(cells.get("text", ""), "text"), "text", MAX_TEXT_LENGTH)
    cleaned = clean_text(text)
    for field, label in _LABELS.items():
        part = extras.read(field, as_lines)
        if part and not is_placeholder(part):
            text = _within(f"{text}\n\n{label}{part}".lstrip(), "text", MAX_TEXT_LENGTH)
            if part := clean_text(part):
                labelled = part if part.lower().startswith(label.lower()) else f"{label}{part}"
                cleaned = f"{cleaned}\n\n{labelled}".lstrip()
    return text, cleaned


def _title(value: object, field: str) -> str:
    return _within(as_text(value, field), field, MAX_TITLE_LENGTH)


def _label(value: object, field: str) -> str | None:
    return clean_line(_within(as_text(value, field), field, MAX_LABEL_LENGTH)) or None


def _version(value: object, field: str) -> str | None:
    if is_missing(value):
        return None
    # Version 2.0 is not version 2.
    return _label(str(value) if isinstance(value, float) else value, field)


def _within(text: str, field: str, limit: int) -> str:
    if len(text) > limit:
        raise RowError(f"{field} has {len(text):,} characters; the limit is {limit:,}")
    return text
