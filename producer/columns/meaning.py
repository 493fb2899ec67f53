"""The meaning of a file's columns, once it is decided."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from producer.columns.names import ByField
from producer.fields.cells import is_blank
from producer.fields.ratings import Rating, parse_rating, parse_thumb
from producer.layouts import Layout
from producer.options import DateOrder


@dataclass(frozen=True, kw_only=True)
class Columns:
    layout: Layout = field(default_factory=Layout)
    by_field: ByField
    found_by_content: frozenset[str] = frozenset()
    """The fields whose column neither a flag nor a name gave."""
    thumbs: bool = False
    rating_scale: float | None = None
    date_order: DateOrder | None = None
    ignored: tuple[str, ...] = ()
    telling: tuple[str, ...] = ()
    """Unread columns in which two rows that differ are two reviews."""
    former: Sequence["Columns"] = ()
    """Other ways in which the first release may have read the file."""

    def cells(self, row: Mapping[str, object]) -> dict[str, object]:
        """For each field, the first of its columns that is not blank."""
        return {field: row[name] for field, name in self._sources if not is_blank(row.get(name))}

    def rating(self, cells: Mapping[str, object]) -> Rating | None:
        """The row's rating as written, with the scale that the row gives."""
        if self.thumbs and (thumb := parse_thumb(cells.get("rating"))):
            return thumb
        rating = parse_rating(cells.get("rating"))
        if rating is None or (rating.value == 0 and self.layout.zero_is_unrated):
            return None
        if "rating_scale" in cells and (scale := parse_rating(cells["rating_scale"])):
            return Rating(rating.value, rating.scale or scale.value)
        return rating

    @cached_property
    def _sources(self) -> list[tuple[str, str]]:
        return [(field, name) for field, names in self.by_field.items() for name in names[::-1]]
