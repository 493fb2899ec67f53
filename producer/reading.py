"""Read files or records into the spool, and account for each row that does not get there."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from producer.columns.ambiguity import doubt_rating_scale, settle_date_order
from producer.columns.doubts import Doubt, unsettled
from producer.columns.former import former_readings
from producer.columns.meaning import Columns
from producer.columns.survey import survey
from producer.conversion import Converter, Entry, Skip
from producer.errors import CutShortError, InputError, RowError, UnsettledError, quoted
from producer.fields.dates import UnsettledDateError
from producer.fields.ids import parse_id
from producer.fields.ratings import UnsettledScaleError
from producer.formats.json_document import TOO_DEEP
from producer.formats.json_records import is_too_deep
from producer.formats.opening import STANDARD_INPUT, check_readable, open_export
from producer.formats.rows import BadRow, Export, NonRow, Row
from producer.identity import IsOld
from producer.options import NATIVE_FIELDS, ReadOptions
from producer.report import FileReport, Rejection
from producer.spool import Spool
from producer.tally import Tally

_RECORD_FIELDS = {field: (field,) for field in (*NATIVE_FIELDS, "author")}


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


def read_files(
    paths: Sequence[Path], options: ReadOptions, spool: Spool, tally: Tally, is_old: IsOld
) -> None:
    for path in paths:
        with _blaming(path), open_export(path, options) as export:
            tally.files.append(_FileReader(path, export, options, is_old).read(spool, tally))
            spool.end_file()
    tally.finish_reading()


def read_records(
    records: Iterable[Mapping[str, object]], spool: Spool, tally: Tally, is_old: IsOld
) -> None:
    columns = Columns(by_field=_RECORD_FIELDS)
    columns = replace(columns, former=former_readings(_RECORD_FIELDS, columns))
    converter = Converter(columns, ReadOptions(), is_old, read_id=parse_id)
    for position, record in enumerate(records, start=1):
        tally.count_row()
        try:
            _check_fields(record)
            _keep(converter.convert(record), spool, tally, "records", position)
        except RowError as error:
            tally.reject(Rejection(file="records", line=position, cause=str(error)), record)
    spool.end_file()


def _check_fields(record: object) -> None:
    if not isinstance(record, Mapping):
        raise RowError(f"a record maps fields to values, and this is a {type(record).__name__}")
    if any(isinstance(value, dict | list) and is_too_deep(value) for value in record.values()):
        raise RowError(TOO_DEEP)
    # With no text, an unknown field may well be the text under another name.
    if record.keys().isdisjoint({"text", "pros", "cons"}):
        for key in record.keys() - _RECORD_FIELDS.keys():
            raise RowError(f"{quoted(key)} is not a field; use {', '.join(NATIVE_FIELDS)}")


def _keep(outcome: Entry | Skip, spool: Spool, tally: Tally, file: str, line: int) -> None:
    if isinstance(outcome, Skip):
        tally.skipped[outcome.reason] += 1
    else:
        spool.add(outcome)
        if outcome.unreadable:
            tally.count_unreadable(outcome.unreadable, file, line)


class _FileReader:
    def __init__(self, path: Path, export: Export, options: ReadOptions, is_old: IsOld) -> None:
        self._name = _name(path)
        self._export = export
        stem = "ID" if path == STANDARD_INPUT else _name(Path(path.name)).partition(".")[0]
        self._survey = survey(export, options, stem or "ID")
        self._converter = Converter(self._survey.columns, options, is_old)
        self._scale_checked = False
        self._notes = [*export.notes, *self._survey.notes]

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
                        _keep(self._convert(row), spool, tally, self._name, row.line)
                    except RowError as error:
                        self._reject(tally, BadRow(row.line, str(error), row.values))
        except CutShortError as error:
            cut_short = True
            tally.count_row()
            self._reject(tally, BadRow(error.line, str(error)))
        columns = self._survey.columns
        return FileReport(
            file=self._name,
            format=self._export.format,
            layout=columns.layout.name,
            columns=columns.by_field,
            ignored_columns=columns.ignored,
            notes=tuple(self._notes),
            warnings=self._survey.warnings,
            cut_short=cut_short,
        )

    def _convert(self, row: Row) -> Entry | Skip:
        try:
            return self._converter.convert(row.values)
        except UnsettledDateError as error:
            columns = self._converter.columns
            order = settle_date_order(self._export, columns, f"line {row.line}: {error}")
            if isinstance(order, Doubt):
                raise unsettled([order]) from None
            self._converter.columns = replace(columns, date_order=order)
            self._notes.append(f"Dates were read {order}.")
            return self._convert(row)
        except UnsettledScaleError as error:
            if not self._scale_checked:
                self._scale_checked = True
                if doubt := doubt_rating_scale(self._export, self._converter.columns):
                    raise unsettled([doubt]) from None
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
    except UnsettledError as error:
        raise UnsettledError(f"{_name(path)}: {error}", error.flags) from None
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
