"""Questions that one row cannot answer and the whole file can: date order and rating scale.

Each costs another pass over the file, so it is asked only once a row raises it.
"""

from collections.abc import Iterator
from contextlib import suppress

from producer.columns import Columns
from producer.conversion import Converter
from producer.errors import CutShortError, InputError, RowError, quoted
from producer.fields.dates import order_shown_by
from producer.fields.ratings import STARS
from producer.formats.rows import Export, Row
from producer.options import DateOrder

ORDER_WAY_OUT = "Say which with --date-order day-first or --date-order month-first."


def settle_date_order(export: Export, columns: Columns) -> DateOrder | None:
    """The order that the file's dates prove, or else its layout's."""
    names = [*columns.by_field.get("created_at", ()), *columns.by_field.get("updated_at", ())]
    proofs: dict[DateOrder, str] = {}
    for row in _rows(export):
        for name in names:
            if (order := order_shown_by(row.values.get(name))) and order not in proofs:
                proofs[order] = f"line {row.line} has the {order} date {quoted(row.values[name])}"
        if len(proofs) > 1:
            raise InputError(f"{', but '.join(proofs.values())}. {ORDER_WAY_OUT}")
    return next(iter(proofs), columns.layout.date_order)


def check_rating_scale(export: Export, converter: Converter) -> None:
    """Refuse a file whose ratings above 5 are too many to be slips: its 4 is not four stars."""
    rated = up_to_ten = up_to_hundred = 0
    example = ""
    for row in _rows(export):
        with suppress(RowError):
            if (rating := converter.rating(row.values)) and rating.scale is None:
                rated += 1
                up_to_ten += STARS < rating.value <= 10
                up_to_hundred += 10 < rating.value <= 100
                if not example and STARS < rating.value <= 100:
                    example = f"line {row.line} has {rating.value:g}"
    above = up_to_ten + up_to_hundred
    if above * 2 > rated or up_to_ten >= max(2, rated / 10):
        raise InputError(
            f"{above:,} of {rated:,} ratings are above 5 ({example}). Give the best possible "
            f"rating, such as --rating-scale {100 if up_to_hundred > up_to_ten else 10}, "
            "or reject those rows with --rating-scale 5."
        )


def _rows(export: Export) -> Iterator[Row]:
    with suppress(CutShortError):
        yield from (row for row in export.rows() if isinstance(row, Row))
