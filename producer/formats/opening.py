"""Open a path, or standard input, as the format that its content shows."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from producer.errors import InputError
from producer.formats.delimited import open_delimited
from producer.formats.json_records import open_json
from producer.formats.rows import Export
from producer.formats.textfile import open_text
from producer.formats.workbook import open_workbook
from producer.options import ReadOptions

STANDARD_INPUT = Path("-")
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an xls workbook, or one with a password",
    b"%PDF": "a PDF",
    b"SQLite format": "a SQLite database",
    b"BZh9": "packed with bzip2",
    b"\xfd7zXZ": "packed with xz",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
}


def check_readable(path: Path) -> None:
    if path == STANDARD_INPUT:
        return
    if not path.exists():
        raise InputError("there is no such file. Check the path.")
    if path.is_dir():
        raise InputError("this is a folder. Name the files in it.")


@contextmanager
def open_export(path: Path, options: ReadOptions) -> Iterator[Export]:
    with _rereadable(path) as file:
        with file.open("rb") as stream:
            start = stream.read(16)
        for signature, kind in _UNSUPPORTED.items():
            if start.startswith(signature):
                raise InputError(f"this is {kind}. Save it as CSV, JSON Lines or xlsx.")
        if start.startswith(b"PK\x03\x04"):
            yield open_workbook(file, options)
        elif start.startswith(b"PAR1"):
            from producer.formats.parquet import open_parquet

            yield open_parquet(file)
        else:
            text = open_text(file, options.encoding)
            yield open_json(text, options) or open_delimited(text, options)


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """Files are read more than once, which a pipe does not allow."""
    if path != STANDARD_INPUT and path.is_file():
        yield path
        return
    with ExitStack() as stack:
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="revsum-"))) / "input"
        pipe = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        with copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        yield copy
