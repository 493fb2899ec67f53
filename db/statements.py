"""The few pieces of SQL that differ between the two databases."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from db.tables import UtcTime

Row = Mapping[str, Any]

_IN_LIST_LENGTH = 400
_ROWS_A_STATEMENT = 2000


def now(connection: sa.Connection) -> datetime:
    """The database's clock, which all hosts share. SQLite's is this host's."""
    if connection.dialect.name == "sqlite":
        return datetime.now(UTC)
    return connection.execute(sa.select(sa.func.clock_timestamp(type_=UtcTime))).scalar_one()


def clock(is_sqlite: bool) -> Any:
    """`now` as an expression, for a statement that is built once and run many times."""
    if is_sqlite:
        return sa.bindparam("now", callable_=lambda: datetime.now(UTC), type_=UtcTime)
    return sa.func.statement_timestamp(type_=UtcTime)


def json_rows(is_sqlite: bool, *columns: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """Rows of text and integers as lists, in no order. With no rows, Postgres gives None."""
    if is_sqlite:
        return sa.func.json_group_array(sa.func.json_array(*columns), type_=sa.JSON)
    return sa.func.json_agg(sa.func.json_build_array(*columns), type_=sa.JSON)


def chunks(keys: Iterable[str]) -> Iterator[list[str]]:
    """Sorted pieces that fit an IN list on every build."""
    ordered = sorted(keys)
    for start in range(0, len(ordered), _IN_LIST_LENGTH):
        yield ordered[start : start + _IN_LIST_LENGTH]


def insert(connection: sa.Connection, table: sa.Table, rows: Sequence[Row]) -> None:
    _insert_rows(connection, table.insert(), table, rows)


def upsert(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Row], *, replace: Sequence[str] = ()
) -> None:
    """Insert rows in order, one for each key. Where it exists, set only the `replace` columns."""
    if not rows:
        return
    statement: Any
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        statement = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
    if replace:
        statement = statement.on_conflict_do_update(
            index_elements=list(table.primary_key),
            set_={name: statement.excluded[name] for name in replace},
        )
    else:
        statement = statement.on_conflict_do_nothing()
    _insert_rows(connection, statement, table, rows)


def _insert_rows(
    connection: sa.Connection, statement: sa.Insert, table: sa.Table, rows: Sequence[Row]
) -> None:
    if not rows:
        return
    if connection.dialect.name == "sqlite" or len(rows) == 1:
        connection.execute(statement, rows)
        return
    # With no prepared statements, `executemany` has Postgres parse and plan once for each row.
    records = _records(table, list(rows[0]))
    _send(connection, statement.from_select(list(rows[0]), sa.select(records)), rows)


def delete(connection: sa.Connection, table: sa.Table, keys: Sequence[Row]) -> None:
    """The rows that have these values."""
    if not keys:
        return
    names = list(keys[0])
    if connection.dialect.name == "sqlite":
        same = (table.c[name] == sa.bindparam(name) for name in names)
        connection.execute(table.delete().where(*same), keys)
        return
    records = _records(table, names)
    _send(connection, table.delete().where(*(table.c[n] == records.c[n] for n in names)), keys)


def _records(table: sa.Table, names: Sequence[str]) -> sa.TableValuedAlias:
    return (
        sa.func.json_to_recordset(sa.cast(sa.bindparam("rows", type_=sa.Text), sa.JSON))
        .table_valued(*(sa.column(name, table.c[name].type) for name in names))
        .render_derived(with_types=True)
    )


def _send(connection: sa.Connection, statement: sa.Executable, rows: Sequence[Row]) -> None:
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        encoded = json.dumps(rows[start : start + _ROWS_A_STATEMENT], default=_as_text)
        connection.execute(statement, {"rows": encoded})


def _as_text(value: datetime | bytes) -> str:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else f"\\x{value.hex()}"


def select_reviews(
    connection: sa.Connection,
    table: sa.Table,
    keys: Sequence[tuple[str, str]],
    *,
    by: str = "review_id",
) -> dict[tuple[str, str], Row]:
    """Fetch rows by product and review id, with one index probe each on both databases."""
    if not keys:
        return {}
    wanted: sa.FromClause
    product_id: sa.ColumnElement[Any]
    review_id: sa.ColumnElement[Any]
    # One JSON parameter has no length limit, and neither planner probes for a long IN of pairs.
    pairs = sa.literal(list(keys), sa.JSON)
    if connection.dialect.name == "sqlite":
        wanted = sa.func.json_each(pairs).table_valued("value")
        product_id, review_id = (sa.func.json_extract(wanted.c.value, f"$[{i}]") for i in (0, 1))
    else:
        wanted = sa.func.json_array_elements(sa.cast(pairs, sa.JSON)).table_valued("value")
        product_id, review_id = (wanted.c.value.op("->>")(sa.literal(i)) for i in (0, 1))
    matching = (table.c.product_id == product_id) & (table.c[by] == review_id)
    rows = connection.execute(sa.select(table).join_from(wanted, table, matching)).mappings()
    return {(row["product_id"], row[by]): dict(row) for row in rows}
