"""The sheet of an xlsx workbook that holds the reviews."""

import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.parsers.expat import ExpatError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from producer.errors import InputError
from producer.formats.extent import check_size
from producer.formats.header import HEADER_SEARCH_ROWS, Cells, Header, find_header
from producer.formats.rows import Export
from producer.formats.table import table_rows, within_limit
from producer.options import ReadOptions

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, ExpatError, ValueError)


def open_workbook(path: Path, options: ReadOptions) -> Export:
    try:
        check_size(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheet, header = _choose_sheet(workbook, options)
    except _DAMAGE as error:
        raise InputError(f"the workbook is damaged ({error}). Save or export it again.") from None
    return Export(
        format=f"xlsx, sheet {sheet.name!r}",
        columns=within_limit(header.names),
        rows=lambda: table_rows(header, islice(_cells(sheet), header.line, None)),
        notes=header.notes,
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
            top = list(islice(_cells(sheet), HEADER_SEARCH_ROWS))
            tables.append((sheet, find_header(top, options)))
    if not tables:
        raise InputError("the workbook is empty. Export it again.")
    with_reviews = [table for table in tables if {"text"} < table[1].fields]
    if len(with_reviews) > 1:
        found = ", ".join(sheet.name for sheet, _ in with_reviews)
        raise InputError(f"more than one sheet holds reviews ({found}). Choose with --sheet NAME.")
    return max(with_reviews or tables, key=lambda table: table[1].likelihood)


def _cells(sheet: CalamineSheet) -> Iterator[Cells]:
    return (Cells(line, values) for line, values in enumerate(sheet.iter_rows(), start=1))
