"""What became of every row, and how each file was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from db.values import ReviewChange


@dataclass(frozen=True, kw_only=True)
class Rejection:
    """A row that could not be used."""

    file: str
    line: int
    """From 1: where the row starts, the sheet's row number, or a record's position."""
    cause: str


@dataclass(frozen=True, kw_only=True)
class FileReport:
    """How one file was read."""

    file: str
    format: str
    layout: str | None
    """The known export that the columns match, if any."""
    columns: Mapping[str, tuple[str, ...]]
    """Field to the columns it was read from."""
    ignored_columns: tuple[str, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What was left unread and may matter."""
    cut_short: bool = False


@dataclass(frozen=True, kw_only=True)
class IngestReport:
    """The counts from `added` to `rejected` sum to `read`."""

    read: int = 0
    added: int = 0
    changed: int = 0
    """Rows that edited or removed a stored review."""
    unchanged: int = 0
    duplicate: int = 0
    """Rows that gave way to another row for the same review."""
    skipped: int = 0
    rejected: int = 0
    deleted: int = 0
    """Reviews removed, whether by a row or by their absence under `replace`."""
    product_ids: tuple[str, ...] = ()
    files: tuple[FileReport, ...] = ()
    skip_reasons: Mapping[str, int] = field(default_factory=dict)
    unreadable: Mapping[str, int] = field(default_factory=dict)
    """For each optional field, the rows that were kept without it as it could not be read."""
    warnings: tuple[str, ...] = ()
    """Signs that less was stored than the input holds, with those of each file."""
    rejections: tuple[Rejection, ...] = ()
    """All of them for records. For files the first few: a rejects file takes them all."""
    replace_ignored: bool = False
    """`replace` was asked for, and removed nothing because the input was not complete."""

    @property
    def complete(self) -> bool:
        """Whether every file was read to its end with no row rejected."""
        return not self.rejected and not any(file.cut_short for file in self.files)


@dataclass(frozen=True, kw_only=True)
class Preview:
    """What ingest would do. The report counts as if the database were empty."""

    report: IngestReport
    first_rows: tuple[ReviewChange, ...]

    @property
    def complete(self) -> bool:
        return self.report.complete
