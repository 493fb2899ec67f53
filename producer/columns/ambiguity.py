"""Questions that one row cannot answer and the whole file can: date order, thumbs and scale.

Each costs another pass over the file, so it is asked only once a row raises it.
"""

from collections.abc import Sequence
from contextlib import suppress

from producer.columns.doubts import Doubt
from producer.columns.meaning import Columns
from producer.errors import RowError, quoted
from producer.fields.dates import order_shown_by
from producer.fields.ratings import STARS, parse_rating, parse_thumb
from producer.formats.rows import Export
from producer.options import DateOrder


def date_columns(columns: Columns) -> Sequence[str]:
    return [*columns.by_field.get("created_at", ()), *columns.by_field.get("updated_at", ())]


def settle_date_order(export: Export, columns: Columns, example: str) -> DateOrder | Doubt:
    """The order that the file's dates prove, or else its layout's."""
    names = date_columns(columns)
    proofs: dict[DateOrder, str] = {}
    for row in export.whole_rows():
        for name in names:
            if (order := order_shown_by(row.values.get(name))) and order not in proofs:
                proofs[order] = f"line {row.line} has the {order} date {quoted(row.values[name])}"
        if len(proofs) > 1:
            return _order_doubt(", but ".join(proofs.values()))
    return next(iter(proofs), columns.layout.date_order) or _order_doubt(example)


def _order_doubt(cause: str) -> Doubt:
    return Doubt(
        question=f"{cause}. Say which with --date-order day-first or --date-order month-first.",
        flags=("--date-order", DateOrder.DAY_FIRST.value),
    )


def are_thumbs(export: Export, columns: Columns) -> bool:
    """Whether a 1 is a thumb up. It is one star if any row has more, or no row a thumb down."""
    [name, *_] = columns.by_field["rating"]
    figures = set()
    for row in export.whole_rows():
        with suppress(RowError):
            if rating := parse_rating(row.values.get(name)):
                if not parse_thumb(row.values[name]):
                    return False
                figures.add(rating.value)
    if figures and (columns.rating_scale or columns.layout.zero_is_unrated):
        return False
    return figures != {1} or "rating" in columns.found_by_content


def doubt_rating_scale(export: Export, columns: Columns) -> Doubt | None:
    """Where ratings above 5 are too many to be slips, a 4 is not four stars."""
    rated = up_to_ten = up_to_hundred = 0
    example = ""
    for row in export.whole_rows():
        with suppress(RowError):
            if (rating := columns.rating(columns.cells(row.values))) and rating.scale is None:
                rated += 1
                up_to_ten += STARS < rating.value <= 10
                up_to_hundred += 10 < rating.value <= 100
                if not example and STARS < rating.value <= 100:
                    example = f"line {row.line} has {rating.value:g}"
    above = up_to_ten + up_to_hundred
    if above * 2 <= rated and up_to_ten < max(2, rated / 10):
        return None
    scale = "100" if up_to_hundred > up_to_ten else "10"
    return Doubt(
        field="rating",
        question=f"{above:,} of {rated:,} ratings are above 5 ({example}). Give the best possible "
        f"rating, such as --rating-scale {scale}, or reject those rows with --rating-scale 5.",
        flags=("--rating-scale", scale),
    )
