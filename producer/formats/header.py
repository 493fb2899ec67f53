"""Find the column names near the top of a table, or find that it has none."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from producer.columns.names import fields_named
from producer.fields.cells import as_text
from producer.fields.dates import looks_like_date
from producer.options import ReadOptions

HEADER_SEARCH_ROWS = 50
_FIGURE = re.compile(r"[\d.,/★☆]+|true|false", re.IGNORECASE)
_SENTENCE = re.compile(r"\S+ \S+ .*[^.][.!]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Cells:
    line: int
    values: Sequence[object]


@dataclass(frozen=True, kw_only=True)
class Header:
    line: int
    """The rows are below this line."""
    names: Sequence[str]
    fields: set[str]
    """The fields that the names could stand for."""
    share: float = 0
    """How many of the top rows are as wide as this one."""
    numbered: bool = False

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))

    @property
    def notes(self) -> tuple[str, ...]:
        if self.numbered:
            return ("There are no column names, so the columns are numbered from 1.",)
        return (f"The column names are on line {self.line}.",) if self.line > 1 else ()

    @property
    def likelihood(self) -> tuple[float, ...]:
        """Known names count most. One alone may be a title, so the table's shape outranks it."""
        if len(self.fields) > 1:
            return len(self.fields), -self.line, self.filled
        is_table = len(self.names) > 1 and self.share > 0.6
        return 0, is_table, len(self.fields), self.share * is_table, len(self.names), -self.line


def find_header(top: Sequence[Cells], options: ReadOptions) -> Header:
    """`top` is the first rows, split in one way. It must not be empty."""
    rows = [[as_text(value, "a column name").strip() for value in cells.values] for cells in top]
    widths = Counter(len(row) for row in rows if any(row))
    headers = [
        Header(
            line=cells.line,
            names=row,
            fields=fields_named(row, options),
            share=widths[len(row)] / max(widths.total(), 1),
        )
        for cells, row in zip(top, rows, strict=True)
    ]
    best = max(headers, key=lambda header: header.likelihood)
    is_flagged = any(
        name in best.names for name in options.columns.values() if name and not name.isdecimal()
    )
    if (len(best.fields) > 1 or is_flagged) and options.header is not False:
        return best
    table = [header for header in headers if len(header.names) == len(best.names)]
    # A title above the table fills one cell, or few.
    enough = min(2, max(header.filled for header in table))
    first, *below = dropwhile(lambda header: header.filled < enough, table)
    if options.header is False or (options.header is None and _is_data(first, below)):
        names = [str(number) for number in range(1, len(first.names) + 1)]
        return replace(first, line=first.line - 1, names=names, fields=set(), numbered=True)
    # Further down, a known name beside a figure is a review that says "Feedback".
    is_lower = best.fields and best.filled >= enough and not any(map(_FIGURE.fullmatch, best.names))
    return best if is_lower else first


def _is_data(row: Header, below: Sequence[Header]) -> bool:
    names = [name for name in row.names if name]
    if any(map(looks_like_date, names)):
        return True
    # A data frame with no names of its own numbers its columns from 0.
    if row.fields or names == [str(number) for number in range(len(names))]:
        return False
    return any(_FIGURE.fullmatch(name) or _SENTENCE.fullmatch(name) for name in names) or any(
        name and name == other.names[index] and other.names != row.names
        for other in below
        for index, name in enumerate(row.names)
    )
