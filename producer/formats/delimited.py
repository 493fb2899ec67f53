"""CSV and TSV, read so that a stray quote never swallows the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from producer.errors import CutShortError, InputError
from producer.formats.header import HEADER_SEARCH_ROWS, Cells, Header, find_header
from producer.formats.rows import BadRow, Export
from producer.formats.table import table_rows, within_limit
from producer.formats.textfile import TextFile
from producer.limits import MAX_ROW_LENGTH
from producer.options import ReadOptions

_SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}
_SEPARATOR_LINE = re.compile(r'"?sep=(\S)"?\s*', re.IGNORECASE)
_NUMBER = re.compile(r'\s*"?\d[\d.]*"?\s*')
_BROKEN_QUOTE = 'a quote is not closed, or one inside a quoted value is not doubled ("")'

Line = tuple[int, str]


def open_delimited(file: TextFile, options: ReadOptions) -> Export:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
    header, separator, padded = _find_header(file, options)
    return Export(
        format=f"table with {_SEPARATORS.get(separator, repr(separator))}, {file.encoding}",
        columns=within_limit(header.names),
        rows=lambda: table_rows(header, _Body(file, header, separator, padded).cells()),
        notes=header.notes,
    )


def _find_header(file: TextFile, options: ReadOptions) -> tuple[Header, str, bool]:
    """The header, the separator that makes it one, and whether a space follows the separator."""
    separators = list(_SEPARATORS)
    top: list[Line] = []
    try:
        for line in islice(file.lines(), HEADER_SEARCH_ROWS):
            if isinstance(line, BadRow):
                raise CutShortError(line.line, line.cause)
            if stated := _SEPARATOR_LINE.fullmatch(line[1]):
                separators = [stated[1]]
            elif line[1].strip():
                top.append(line)
    except CutShortError as error:
        if not top:
            raise InputError(f"line {error.line}: {error}.") from None
    if not top:
        raise InputError("the file is empty. Export it again.")
    headers = {each: find_header(_split_top(top, each), options) for each in separators}
    separator = max(headers, key=lambda each: headers[each].likelihood)
    header = headers[separator]
    if any(name.count("\0") > 2 for name in header.names):
        raise InputError(
            "the column names are full of NUL bytes. If this is UTF-16 with no byte-order mark, "
            "add --encoding utf-16-le."
        )
    first = next(text for number, text in top if number >= header.line)
    # A row of data has spaces after the commas in its prose, too.
    padded = first.count(f"{separator} ") >= (first.count(separator) if header.numbered else 1)
    return header, separator, padded


def _split_top(top: Sequence[Line], separator: str) -> list[Cells]:
    """A quoted value may run over several lines. If quotes do not pair up, each line is a row."""
    rows, start = [], 0
    while start < len(top):
        rest = (text for _, text in top[start:])
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            values, taken = next(reader), reader.line_num
        except csv.Error:
            alone = csv.reader([top[start][1]], delimiter=separator, skipinitialspace=True)
            values, taken = next(alone), 1
        rows.append(Cells(top[start][0], values))
        start += taken
    return rows


class _Body:
    """One pass over the lines below the header."""

    def __init__(self, file: TextFile, header: Header, separator: str, padded: bool) -> None:
        self._file = file
        self._lines = file.lines()
        self._header = header
        self._separator = separator
        # A reader builds its dialect anew unless it is handed a finished one.
        self._dialect = csv.reader(
            (), delimiter=separator, strict=True, skipinitialspace=padded
        ).dialect
        self._put_back: deque[Line | BadRow] = deque()

    def cells(self) -> Iterator[Cells | BadRow]:
        while (line := self._next_line()) is not None:
            if isinstance(line, BadRow):
                yield line
            elif line[0] > self._header.line:
                taken = [line]
                row = self._read_quoted(taken) if '"' in line[1] else self._as_is(line)
                raw = line[1] if len(taken) == 1 else "".join(text for _, text in taken)
                cause = self._file.undecodable(raw)
                yield BadRow(line[0], cause, raw) if cause else row

    def _next_line(self) -> Line | BadRow | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _as_is(self, line: Line) -> Cells:
        return Cells(line[0], self._split(line[1]))

    def _split(self, text: str) -> list[str]:
        return text.removesuffix("\n").split(self._separator)

    def _parse(self, lines: Iterator[str]) -> list[str] | None:
        try:
            return next(csv.reader(lines, self._dialect))
        except csv.Error:
            return None

    def _read_quoted(self, taken: list[Line]) -> Cells | BadRow:
        """Read the row that starts with the one line taken, and leave its lines in `taken`."""
        number, first = taken[0]
        values = self._parse(self._take_lines(taken))
        if len(taken) == 1 and values is not None:
            return Cells(number, values)
        pattern = self._split(first)
        fits = len(pattern) == len(self._header.names)
        # In a file whose quotes are only text, two strays can pair up into valid quoting.
        own = next(
            (
                index
                for index in range(1, len(taken))
                if self._stands_alone(taken[index][1], pattern, quoting_valid=values is not None)
            ),
            len(taken),
        )
        if values is not None and (own == len(taken) or not fits):
            return Cells(number, values)
        self._put_back.extendleft(reversed(taken[own:]))
        del taken[own:]
        # A last line with an open quote and no line end is more likely a file that was cut off.
        whole = first.endswith("\n") or self._parse(iter([f'{first}"'])) is None
        if self._separator == "\t" and fits and whole and not any(t.strip() for _, t in taken[1:]):
            return Cells(number, pattern)
        return BadRow(number, _BROKEN_QUOTE, "".join(text for _, text in taken))

    def _take_lines(self, taken: list[Line]) -> Iterator[str]:
        length = len(taken[0][1])
        yield taken[0][1]
        while length <= MAX_ROW_LENGTH and (line := self._next_line()) is not None:
            if isinstance(line, BadRow):
                self._put_back.appendleft(line)
                return
            taken.append(line)
            length += len(line[1])
            yield line[1]

    def _stands_alone(self, text: str, pattern: Sequence[str], *, quoting_valid: bool) -> bool:
        """Whether a line inside quotes looks like a row of its own, shaped like `pattern`."""
        width = len(self._header.names)
        values = self._split(text)
        if not quoting_valid:
            if len(values) != width:
                values = next(csv.reader([text], delimiter=self._separator))
            # The line may instead open a value of several lines, which is what broke the quoting.
            if len(values) != width:
                return f'{self._separator}"' in text
        if len(values) != width or (width == 1 and quoting_valid):
            return False
        if self._separator == "\t":
            return True
        # Prose has commas, so the count is not enough: numbers must stand where the pattern's do.
        numeric = [index for index, value in enumerate(pattern[:width]) if _NUMBER.fullmatch(value)]
        if not numeric:
            return not quoting_valid
        agree = all if quoting_valid else any
        return agree(_NUMBER.fullmatch(values[index]) for index in numeric)
