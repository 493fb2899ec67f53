"""The file that takes the rejected rows."""

import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from producer.errors import InputError
from producer.report import Rejection
from producer.tally import WriteReject


@contextmanager
def rejects_file(path: Path | None) -> Iterator[WriteReject | None]:
    """Write rejected rows as CSV if the file is so named, and otherwise as JSON Lines."""
    if path is None:
        yield None
        return
    with _writing(path):
        stream = path.open("w", encoding="utf-8", errors="backslashreplace", newline="")
    as_csv = path.suffix.lower() == ".csv"
    table = csv.writer(stream)

    def write(rejection: Rejection, row: object) -> None:
        with _writing(path):
            if as_csv:
                raw = row if isinstance(row, str) else _as_json(row)
                table.writerow([rejection.file, rejection.line, rejection.cause, raw])
            else:
                stream.write(f"{_as_json({**asdict(rejection), 'row': row})}\n")

    try:
        if as_csv:
            table.writerow(["file", "line", "cause", "row"])
        yield write
    finally:
        with _writing(path):
            stream.close()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot write the rejects file ({error.strerror}). Nothing was stored. "
            "Make room for it, or choose another path."
        ) from None


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
