"""Account for every row, so that none is dropped silently."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from producer.errors import InputError
from producer.report import FileReport, IngestReport, Rejection

REJECTIONS_SHOWN = 20
_PROGRESS_STEP = 1000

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
            rejections=tuple(self.rejections),
            replace_ignored=replace_ignored,
        )


@contextmanager
def rejects_file(path: Path | None) -> Iterator[WriteReject | None]:
    """Write rejected rows as CSV if the file is so named, and otherwise as JSON Lines."""
    if path is None:
        yield None
        return
    try:
        stream = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
    except OSError as error:
        raise InputError(
            f"{path}: cannot write the rejects file ({error.strerror}). Choose another path."
        ) from None
    as_csv = path.suffix.lower() == ".csv"
    table = csv.writer(stream)

    def write(rejection: Rejection, row: object) -> None:
        if as_csv:
            raw = row if isinstance(row, str) else _as_json(row)
            table.writerow([rejection.file, rejection.line, rejection.cause, raw])
        else:
            stream.write(f"{_as_json({**asdict(rejection), 'row': row})}\n")

    with stream:
        if as_csv:
            table.writerow(["file", "line", "cause", "row"])
        yield write


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
