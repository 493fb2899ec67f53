"""Keep reviewers' words out of Postgres's planner statistics, which no delete reaches."""

import logging

import sqlalchemy as sa

from db.tables import metadata

_LOOKED_UP_BY = ("_id", "key", "alias")
_SAMPLED = sa.text("""
    SELECT a.attname, s.attname IS NOT NULL AS has_sample
    FROM pg_attribute a
    JOIN pg_class c ON c.oid = a.attrelid
    JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_stats s
      ON (s.schemaname, s.tablename, s.attname) = (n.nspname, c.relname, a.attname)
    WHERE a.attrelid = to_regclass(:table) AND a.attstattarget IS DISTINCT FROM 0
""")

logger = logging.getLogger(__name__)


def stop_sampling_words(connection: sa.Connection) -> None:
    """For every column of text or bytes but the ids, in the tables on the search path."""
    quoted = connection.dialect.identifier_preparer.quote
    for table in metadata.sorted_tables:
        found = connection.execute(_SAMPLED, {"table": table.name})
        sampled = {row.attname: row.has_sample for row in found}
        for column in filter(_may_hold_words, table.c):
            if column.name not in sampled:
                continue
            alter = f"ALTER TABLE {quoted(table.name)} ALTER {quoted(column.name)}"
            if sampled[column.name]:
                _drop_sample(connection, alter, column)
            connection.exec_driver_sql(f"{alter} SET STATISTICS 0")


def _may_hold_words(column: sa.ColumnElement[object]) -> bool:
    is_id = column.name.endswith(_LOOKED_UP_BY)
    return isinstance(column.type, sa.Text | sa.LargeBinary) and not is_id


def _drop_sample(connection: sa.Connection, alter: str, column: sa.ColumnElement[object]) -> None:
    """Setting the type that a column has drops its sample, with no rewrite and no superuser."""
    try:
        with connection.begin_nested():
            connection.exec_driver_sql(f"{alter} TYPE {column.type.compile(connection.dialect)}")
    except sa.exc.NotSupportedError:
        logger.warning(
            "pg_stats keeps an old sample of %s, because a view, trigger or policy uses it. A "
            "superuser can drop it: DELETE FROM pg_statistic WHERE starelid = '%s'::regclass",
            column,
            column.table.name,
        )
