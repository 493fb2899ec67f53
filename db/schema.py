"""Bring a database's schema to this release's, or refuse to use it."""

import sqlalchemy as sa

from db.connection import Database
from db.diagnosis import USE_UTF8
from db.errors import DatabaseError
from db.statistics import stop_sampling_words
from db.tables import metadata

VERSION = "0007"
"""The newest revision, written here so that ordinary commands need not import Alembic."""

VERSION_TABLE = "revsum_version"


def require_current(database: Database) -> None:
    """Upgrade SQLite. A shared Postgres is upgraded only when an operator asks."""
    with database.read() as connection:
        found = _version(connection, database)
    if found == VERSION:
        return
    if database.is_sqlite:
        upgrade(database)
        return
    state = "has older tables" if found else "has no revsum tables yet"
    raise DatabaseError(f"The database at {database.name} {state}. Run: revsum db upgrade")


def upgrade(database: Database) -> None:
    """Apply the missing revisions in one transaction. Safe to run from several hosts at once."""
    from alembic import command
    from alembic.config import Config

    with database.migrate() as connection:
        if _version(connection, database) is None:
            _refuse_foreign_tables(connection, database)
        if database.schema:
            if not sa.inspect(connection).has_schema(database.schema):
                connection.execute(sa.schema.CreateSchema(database.schema))
            path = sa.func.quote_ident(database.schema)
            connection.execute(sa.select(sa.func.set_config("search_path", path, True)))
        config = Config(attributes={"connection": connection, "schema": database.schema})
        config.set_main_option("script_location", "migrations:.")
        command.upgrade(config, "head")
        if not database.is_sqlite:
            stop_sampling_words(connection)


def _version(connection: sa.Connection, database: Database) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE, schema=database.schema):
        _refuse_no_encoding(connection, database)
        return None
    table = sa.table(VERSION_TABLE, sa.column("version_num", sa.Text), schema=database.schema)
    found: str | None = connection.scalar(sa.select(table.c.version_num))
    if found and found > VERSION:
        raise DatabaseError(
            f"The database at {database.name} belongs to a newer revsum (schema {found}; this "
            f"one knows {VERSION}). Upgrade revsum."
        )
    return found


def _refuse_no_encoding(connection: sa.Connection, database: Database) -> None:
    """Such a database counts bytes, and offsets into reviews count characters."""
    encoding = sa.select(sa.func.current_setting("server_encoding"))
    if not database.is_sqlite and connection.scalar(encoding) == "SQL_ASCII":
        raise DatabaseError(
            f"The database at {database.name} has the encoding SQL_ASCII, which knows no "
            f"characters beyond ASCII. {USE_UTF8}"
        )


def _refuse_foreign_tables(connection: sa.Connection, database: Database) -> None:
    present = sa.inspect(connection).get_table_names(schema=database.schema)
    if taken := sorted(set(present) & set(metadata.tables)):
        way_out = (
            "Point REVSUM_DATABASE_URL at another file."
            if database.is_sqlite
            else "Give revsum a schema of its own, such as REVSUM_DATABASE_SCHEMA=revsum."
        )
        raise DatabaseError(
            f"The database at {database.name} has tables of another application under names "
            f"that revsum needs ({', '.join(taken)}). {way_out}"
        )
