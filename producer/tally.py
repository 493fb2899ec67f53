"""Account for every row, so that none is dropped silently."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from producer.report import FileReport, IngestReport, Rejection

REJECTIONS_SHOWN = 20
_PROGRESS_STEP = 1000
_MUCH = 0.1

WriteReject = Callable[[Rejection, object], None]


@dataclass(kw_only=True)
class Tally:
    """An IngestReport in the making."""

    on_rows: Callable[[int], None] | None = None
    write_reject: WriteReject | None = None
    rejections_kept: float = REJECTIONS_SHOWN
    read: int = 0
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    duplicate: int = 0
    rejected: int = 0
    deleted: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[str] = field(default_factory=Counter)
    _first_unreadable: dict[str, str] = field(default_factory=dict)
    product_ids: set[str] = field(default_factory=set)
    files: list[FileReport] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)

    def count_row(self) -> None:
        self.read += 1
        if self.on_rows and self.read % _PROGRESS_STEP == 0:
            self.on_rows(_PROGRESS_STEP)

    def finish_reading(self) -> None:
        if self.on_rows and self.read % _PROGRESS_STEP:
            self.on_rows(self.read % _PROGRESS_STEP)

    def reject(self, rejection: Rejection, row: object) -> None:
        self.rejected += 1
        if len(self.rejections) < self.rejections_kept:
            self.rejections.append(rejection)
        if self.write_reject:
            self.write_reject(rejection, row)

    def count_unreadable(self, causes: Mapping[str, str], file: str, line: int) -> None:
        for name, cause in causes.items():
            self.unreadable[name] += 1
            self._first_unreadable.setdefault(name, f"{file}, line {line}: {cause}")

    def report(self, *, replace_ignored: bool = False) -> IngestReport:
        return IngestReport(
            read=self.read,
            added=self.added,
            changed=self.changed,
            unchanged=self.unchanged,
            duplicate=self.duplicate,
            skipped=self.skipped.total(),
            rejected=self.rejected,
            deleted=self.deleted,
            product_ids=tuple(sorted(self.product_ids)),
            files=tuple(self.files),
            skip_reasons=dict((+self.skipped).most_common()),
            unreadable=dict(self.unreadable),
            warnings=tuple(self._warnings()),
            rejections=tuple(self.rejections),
            replace_ignored=replace_ignored,
        )

    def _warnings(self) -> Iterator[str]:
        # Files of one export are alike, and there may be hundreds.
        for file in {each.ignored_columns: each for each in self.files if each.warnings}.values():
            yield from (f"{file.file}: {warning}" for warning in file.warnings)
        for name, count in self.unreadable.items():
            yield (
                f"{count:,} of {self.read:,} rows were kept without their {name}. "
                f"The first: {self._first_unreadable[name]}."
            )
        dropped = self.duplicate + self.skipped.total()
        if dropped > 1 and dropped >= _MUCH * self.read:
            yield (
                f"{dropped:,} of {self.read:,} rows ({dropped / self.read:.0%}) were not stored: "
                f"{self.duplicate:,} duplicate, {self.skipped.total():,} skipped. If that is "
                "more than you expect, check the columns used; --dry-run shows the first rows."
            )
