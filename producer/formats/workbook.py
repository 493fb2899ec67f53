"""The sheet of an xlsx workbook that holds the reviews."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from producer.errors import InputError
from producer.formats.rows import Export
from producer.formats.table import (
    HEADER_SEARCH_ROWS,
    Cells,
    Header,
    as_header,
    column_names,
    table_rows,
)
from producer.limits import MAX_XLSX_BYTES, MAX_XLSX_CELLS
from producer.options import ReadOptions

_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def open_workbook(path: Path, options: ReadOptions) -> Export:
    try:
        _check_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheet, header = _choose_sheet(workbook, options)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"the workbook is damaged ({error}). Save or export it again.") from None
    return Export(
        format=f"xlsx, sheet {sheet.name!r}",
        columns=column_names(header),
        rows=lambda: table_rows(header, islice(_cells(sheet), header.line, None)),
        notes=header.notes,
    )


def _check_size(path: Path) -> None:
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
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as member:
                    _check_extent(member.read(4096))


def _check_extent(start_of_sheet: bytes) -> None:
    """One stray value in a far corner makes the reader allocate every cell up to it."""
    if last := _LAST_CELL.search(start_of_sheet):
        columns = sum((letter - 64) * 26**power for power, letter in enumerate(last[1][::-1]))
        if columns * int(last[2]) > MAX_XLSX_CELLS:
            raise InputError(
                f"a sheet reaches to cell {(last[1] + last[2]).decode()}; the limit is "
                f"{MAX_XLSX_CELLS:,} cells. Delete the unused rows and columns, or save it as CSV."
            )


def _choose_sheet(workbook: CalamineWorkbook, options: ReadOptions) -> tuple[CalamineSheet, Header]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    elif not (names := [sheet.name for sheet in sheets if sheet.name == options.sheet]):
        found = ", ".join(sheet.name for sheet in sheets)
        raise InputError(f"there is no sheet {options.sheet!r} (found: {found}). Correct --sheet.")
    tables = []
    for name in names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.height:
            top = islice(_cells(sheet), HEADER_SEARCH_ROWS)
            headers = (as_header(cells, options) for cells in top)
            tables.append((sheet, max(headers, key=lambda header: header.likelihood)))
    if not tables:
        raise InputError("the workbook is empty. Export it again.")
    with_reviews = [table for table in tables if {"text"} < table[1].fields]
    if len(with_reviews) > 1:
        found = ", ".join(sheet.name for sheet, _ in with_reviews)
        raise InputError(f"more than one sheet holds reviews ({found}). Choose with --sheet NAME.")
    return max(with_reviews or tables, key=lambda table: table[1].likelihood)


def _cells(sheet: CalamineSheet) -> Iterator[Cells]:
    return (Cells(line, values) for line, values in enumerate(sheet.iter_rows(), start=1))
