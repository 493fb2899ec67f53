"""Refuse a workbook that would not fit in memory, before its reader tries."""

import re
import zipfile
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.parsers import expat

from producer.errors import InputError
from producer.limits import MAX_XLSX_BYTES, MAX_XLSX_CELLS

_SHEET = re.compile(rb"<(?:\w+:)?worksheet\b")
_REFERENCE = re.compile(r"([A-Za-z]{1,7})(\d{1,10})")


def check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("this is a zip archive, not an xlsx workbook. Unpack it first.")
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_XLSX_BYTES:
            raise InputError(
                f"the workbook unpacks to {size // 10**6:,} MB; the limit is "
                f"{MAX_XLSX_BYTES // 10**6} MB. Save it as CSV, which has no limit."
            )
        for name in archive.namelist():
            with archive.open(name) as member:
                # A sheet may have any name in the archive.
                if _SHEET.search(member.read(4096)):
                    member.seek(0)
                    _Extent().check(member)


class _Extent:
    """The reader allocates every cell up to the furthest value.

    The size that a sheet declares may be missing or wrong, and counts empty formatted cells.
    """

    def __init__(self) -> None:
        self._row = self._column = self._rows = self._columns = 0

    def check(self, sheet: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(sheet)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._column += 1
            if reference := _REFERENCE.fullmatch(attributes.get("r", "")):
                self._column, self._row = _column_number(reference[1]), int(reference[2])
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag in ("v", "is"):
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            if self._rows * self._columns > MAX_XLSX_CELLS:
                raise InputError(
                    f"a sheet has values as far as row {self._rows:,} and column "
                    f"{self._columns:,}; the limit is {MAX_XLSX_CELLS:,} cells. "
                    "Delete the stray values, or save it as CSV."
                )


@lru_cache(maxsize=4096)
def _column_number(letters: str) -> int:
    return sum((ord(each) - 64) * 26**power for power, each in enumerate(letters.upper()[::-1]))
