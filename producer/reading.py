"""Read files or records into the spool, and account for each row that does not get there."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from producer.ambiguity import ORDER_WAY_OUT, check_rating_scale, settle_date_order
from producer.columns import Columns, choose_columns
from producer.conversion import Converter, Entry, Skip
from producer.errors import CutShortError, InputError, RowError, quoted
from producer.fields.dates import UnsettledDateError
from producer.fields.ids import parse_id
from producer.fields.ratings import UnsettledScaleError
from producer.formats.json_document import TOO_DEEP
from producer.formats.json_records import is_too_deep
from producer.formats.opening import STANDARD_INPUT, check_readable, open_export
from producer.formats.rows import BadRow, Export, NonRow, Row
from producer.layouts import Layout
from producer.options import NATIVE_FIELDS, ReadOptions
from producer.report import FileReport, Rejection
from producer.spool import Spool
from producer.tally import Tally

_RECORD_COLUMNS = Columns(
    layout=Layout(), by_field={field: (field,) for field in (*NATIVE_FIELDS, "author")}
)


def check_request(paths: Sequence[Path], options: ReadOptions) -> None:
    """Refuse at once what would otherwise fail after the other files were read."""
    for path in paths:
        with _blaming(path):
            check_readable(path)
    try:
        if options.product is not None and not parse_id(options.product, "--product"):
            raise RowError("--product is empty")
    except RowError as error:
        raise InputError(f"{error}. Give another id.") from None


def read_files(paths: Sequence[Path], options: ReadOptions, spool: Spool, tally: Tally) -> None:
    for path in paths:
        spool.start_file()
        with _blaming(path), open_export(path, options) as export:
            tally.files.append(_FileReader(_name(path), export, options).read(spool, tally))
    tally.finish_reading()


def read_records(records: Iterable[Mapping[str, object]], spool: Spool, tally: Tally) -> None:
    converter = Converter(_RECORD_COLUMNS, ReadOptions(), read_id=parse_id)
    for position, record in enumerate(records, start=1):
        tally.count_row()
        try:
            _check_fields(record)
            _keep(converter.convert(record), spool, tally)
        except RowError as error:
            tally.reject(Rejection(file="records", line=position, cause=str(error)), record)


def _check_fields(record: object) -> None:
    if not isinstance(record, Mapping):
        raise RowError(f"a record maps fields to values, and this is a {type(record).__name__}")
    if any(isinstance(value, dict | list) and is_too_deep(value) for value in record.values()):
        raise RowError(TOO_DEEP)
    # With no text, an unknown field may well be the text under another name.
    if "text" not in record:
        for key in record.keys() - _RECORD_COLUMNS.by_field.keys():
            raise RowError(f"{quoted(key)} is not a field; use {', '.join(NATIVE_FIELDS)}")


def _keep(outcome: Entry | Skip, spool: Spool, tally: Tally) -> None:
    if isinstance(outcome, Skip):
        tally.skipped[outcome.reason] += 1
    else:
        spool.add(outcome)


class _FileReader:
    def __init__(self, name: str, export: Export, options: ReadOptions) -> None:
        self._name = name
        self._export = export
        # An empty JSON list has no columns to choose from, and no rows that would need them.
        self._columns = (
            choose_columns(export.columns, options)
            if export.columns
            else Columns(layout=Layout(), by_field={})
        )
        self._converter = Converter(self._columns, options)
        self._scale_checked = False
        self._notes = list(export.notes)
        if options.product is not None and "product_id" in self._columns.by_field:
            self._notes.append(
                "--product was not used, as this file has a product column. "
                "To use it anyway, add --column product_id=."
            )

    def read(self, spool: Spool, tally: Tally) -> FileReport:
        cut_short = False
        try:
            for row in self._export.rows():
                tally.count_row()
                if isinstance(row, NonRow):
                    tally.skipped[row.reason] += 1
                elif isinstance(row, BadRow):
                    self._reject(tally, row)
                else:
                    try:
                        _keep(self._convert(row), spool, tally)
                    except RowError as error:
                        self._reject(tally, BadRow(row.line, str(error), row.values))
        except CutShortError as error:
            cut_short = True
            tally.count_row()
            self._reject(tally, BadRow(error.line, str(error)))
        return FileReport(
            file=self._name,
            format=self._export.format,
            layout=self._columns.layout.name,
            columns=self._columns.by_field,
            ignored_columns=self._columns.ignored,
            notes=tuple(self._notes),
            cut_short=cut_short,
        )

    def _convert(self, row: Row) -> Entry | Skip:
        try:
            return self._converter.convert(row.values)
        except UnsettledDateError as error:
            order = settle_date_order(self._export, self._columns)
            if order is None:
                raise InputError(f"line {row.line}: {error}. {ORDER_WAY_OUT}") from None
            self._converter.date_order = order
            self._notes.append(f"Dates were read {order}.")
            return self._convert(row)
        except UnsettledScaleError as error:
            if not self._scale_checked:
                self._scale_checked = True
                check_rating_scale(self._export, self._converter)
            raise RowError(f"{error}; for another scale use --rating-scale") from None

    def _reject(self, tally: Tally, row: BadRow) -> None:
        tally.reject(Rejection(file=self._name, line=row.line, cause=row.cause), row.raw)


def _name(path: Path) -> str:
    if path == STANDARD_INPUT:
        return "standard input"
    return str(path).encode(errors="backslashreplace").decode()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever stops it from being read."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{_name(path)}: {error}") from None
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{_name(path)}: cannot read it ({cause}). Check the file.") from None
    except sqlite3.OperationalError as error:
        raise InputError(
            f"{_name(path)}: cannot hold its rows in the temporary folder ({error}). "
            "Free some space, or set TMPDIR."
        ) from None
