"""What CSV files and sheets share: rows that must fit a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

from producer.errors import InputError
from producer.fields.cells import is_blank
from producer.formats.header import Cells, Header
from producer.formats.rows import AnyRow, BadRow, NonRow, Row
from producer.limits import MAX_COLUMNS

_TOTALS_LABEL = re.compile(r"\s*(?:(?:grand )?totals?|sum|average):?\s*", re.IGNORECASE)
_FIGURE = re.compile(r"[\d.,\s]*")


def within_limit(names: Sequence[str]) -> Sequence[str]:
    if len(names) > MAX_COLUMNS:
        raise InputError(
            f"there are {len(names):,} columns; the limit is {MAX_COLUMNS:,}. "
            "Export only those of the reviews."
        )
    return names


def table_rows(header: Header, body: Iterable[Cells | BadRow]) -> Iterator[AnyRow]:
    """Name the cells of each row below the header. Empty rows are no rows."""
    names = list(header.names)
    named_width = max((index + 1 for index, name in enumerate(names) if name), default=0)
    widths = {len(names), named_width}
    first = True
    totals: Row | None = None
    for cells in body:
        if isinstance(cells, BadRow):
            yield cells
            continue
        values = cells.values
        label = next(filterfalse(is_blank, values), None)
        if label is None:
            continue
        if totals is not None:  # Only the last row is a totals row: "Total" can be a product.
            yield totals
            totals = None
        # A spare empty cell is a habit of the export if the first row has it. Later, it is more
        # likely an unquoted separator that has pushed the values along.
        if first and len(values) > len(names):
            widths.add(len(values))
        first = False
        if len(values) not in widths or not all(map(is_blank, values[len(names) :])):
            cause = f"{len(values)} values for {len(names)} columns; check quotes and separators"
            yield BadRow(cells.line, cause, values)
        elif values == names and len(names) > 1:
            yield NonRow("repeated header")
        elif _is_totals(label, values):
            totals = Row(cells.line, dict(zip(names, values, strict=False)))
        else:
            yield Row(cells.line, dict(zip(names, values, strict=False)))
    if totals is not None:
        yield NonRow("totals row")


def _is_totals(label: object, values: Sequence[object]) -> bool:
    return (
        isinstance(label, str)
        and _TOTALS_LABEL.fullmatch(label) is not None
        and all(value is label or _FIGURE.fullmatch(str(value)) for value in values)
    )
