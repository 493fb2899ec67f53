"""What every format is read into."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from producer.errors import CutShortError


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    values: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class BadRow:
    """Part of a file that does not form a row."""

    line: int
    cause: str
    raw: object = None


@dataclass(frozen=True, slots=True)
class NonRow:
    """Part of a table that is not meant as data."""

    reason: str


AnyRow = Row | BadRow | NonRow


@dataclass(frozen=True, kw_only=True)
class Export:
    """An opened file."""

    format: str
    columns: Sequence[str]
    rows: Callable[[], Iterator[AnyRow]]
    """Each call starts a pass of its own from the top. A pass may end in CutShortError."""
    notes: tuple[str, ...] = ()

    def whole_rows(self) -> Iterator[Row]:
        """A pass that leaves faults to the one that reports them."""
        with suppress(CutShortError):
            yield from (row for row in self.rows() if isinstance(row, Row))
