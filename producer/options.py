"""What a user can say about files that do not explain themselves."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from producer.errors import InputError, quoted

NATIVE_FIELDS = (
    "product_id",
    "review_id",
    "rating",
    "title",
    "text",
    "pros",
    "cons",
    "category",
    "product_name",
    "version",
    "created_at",
    "updated_at",
    "deleted",
)
FIELDS = (*NATIVE_FIELDS, "author", "rating_scale", "status", "hidden", "reply_to")
"""All that a column can mean. The last five shape what is stored, and are not stored themselves."""


class DateOrder(StrEnum):
    """How to read a date such as 01/02/2024."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read files. Whatever is left out is worked out from each file."""

    product: str | None = None
    """The product of a file that has no product column."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Field to column name or number. An empty name says that the file has no such column."""
    rating_scale: float | None = None
    """The best possible rating."""
    encoding: str | None = None
    date_order: DateOrder | None = None
    sheet: str | None = None
    header: bool | None = None
    """Whether a table starts with column names."""

    def __post_init__(self) -> None:
        for name in self.columns:
            if name not in FIELDS:
                raise InputError(
                    f"--column: there is no field {quoted(name)}. Use one of {', '.join(FIELDS)}."
                )
        if self.rating_scale is not None and not 2 <= self.rating_scale <= 100:
            raise InputError("--rating-scale is the best possible rating, from 2 to 100.")
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding)
            except LookupError:
                raise InputError(
                    f"--encoding: there is no encoding {quoted(self.encoding)}. "
                    "Usual ones are utf-8, utf-16 and cp1252."
                ) from None
