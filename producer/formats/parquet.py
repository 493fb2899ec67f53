"""A Parquet file, a batch of rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import UUID

from producer.errors import CutShortError, InputError
from producer.formats.rows import Export, Row
from producer.formats.table import within_limit

try:
    import pyarrow as pa
    from pyarrow import parquet
except ImportError:
    raise InputError(
        "this is a Parquet file, and reading those is an optional extra. "
        "Install it with: pip install 'revsum[parquet]'"
    ) from None

_BATCH_ROWS = 500
_BUFFER_BYTES = 1_000_000
_DAMAGE = (pa.ArrowException, OSError, ValueError, OverflowError)


def open_parquet(path: Path) -> Export:
    try:
        with _open(path) as file:
            names = _plain(file.schema_arrow.empty_table()).column_names
    except _DAMAGE as error:
        raise InputError(f"the Parquet file is damaged ({error}). Export it again.") from None
    return Export(format="Parquet", columns=within_limit(names), rows=lambda: _rows(path))


def _open(path: Path) -> Any:
    return parquet.ParquetFile(path, buffer_size=_BUFFER_BYTES, pre_buffer=False)


def _rows(path: Path) -> Iterator[Row]:
    number = 0
    try:
        with _open(path) as file:
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                for values in _plain(pa.Table.from_batches([batch])).to_pylist():
                    number += 1
                    yield Row(number, values)
    except _DAMAGE as error:
        cause = f"the file is damaged here ({error}); copy or export it again"
        raise CutShortError(number + 1, cause) from None


def _plain(table: Any) -> Any:
    """Members of structs as columns of their own, and only types that other formats give too."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return pa.table(list(map(_plain_column, table.columns)), names=table.column_names)


def _plain_column(column: Any) -> Any:
    kind = column.type
    if pa.types.is_timestamp(kind):
        # Python has no nanoseconds. Arrow holds zoned times in UTC, which a bare time is taken as.
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_decimal(kind) or pa.types.is_float32(kind):
        return column.cast(pa.string())
    values = column.to_pylist()
    if any(isinstance(value, bytes | UUID) for value in values):
        return pa.array([_as_text(value) for value in values], pa.string())
    return column


def _as_text(value: bytes | UUID | None) -> str | None:
    """Older writers store text as bytes."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value is None else str(value)
