"""Engines and transactions that behave alike on SQLite and Postgres."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import sqlalchemy as sa

from db.errors import DatabaseError, DatabaseUnavailableError

_URL_HELP = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
_SQLITE_WAIT_SECONDS = 60


class Database:
    """One process's way to the tables. Nothing connects until a transaction starts."""

    def __init__(self, url: str, schema: str | None = None) -> None:
        parsed = _parse(url)
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self.schema = None if self.is_sqlite else schema
        # The query string can hold a password too.
        self.name = parsed.set(query={}).render_as_string(hide_password=True)
        if self.is_sqlite:
            self._engine = self._fetcher = _sqlite_engine(parsed)
            return
        translated = {"schema_translate_map": {None: schema}} if schema else {}
        self._engine = _postgres_engine(parsed, execution_options=translated, pool_pre_ping=True)
        self._fetcher = _postgres_engine(
            parsed, execution_options=translated, isolation_level="AUTOCOMMIT"
        )

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that sees one snapshot."""
        if self.is_sqlite:
            return self._transaction("BEGIN")
        return self._transaction(isolation_level="REPEATABLE READ")

    def fetch(
        self, query: sa.Executable, values: Mapping[str, Any] | None = None
    ) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        """Run one query in one round trip. It is a snapshot by itself, so it needs no BEGIN."""

        def attempt() -> Sequence[sa.Row[*tuple[Any, ...]]]:
            with self._fetcher.connect() as connection:
                return connection.execute(query, values).all()

        with self._explaining():
            try:
                return attempt()
            except sa.exc.DBAPIError as error:
                # In place of a ping before each query. The pool has dropped its old connections.
                if not error.connection_invalidated:
                    raise
            return attempt()

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A transaction that commits on success."""
        if self.is_sqlite:
            # A reader that later writes fails at once, whatever the busy timeout.
            return self._transaction("BEGIN IMMEDIATE")
        # A frozen process must not hold its locks for ever.
        return self._transaction(
            "SET LOCAL idle_in_transaction_session_timeout = '60s'",
            isolation_level="READ COMMITTED",
        )

    @contextmanager
    def migrate(self) -> Iterator[sa.Connection]:
        """A transaction for schema changes, which no other upgrade runs beside."""
        if not self.is_sqlite:
            with self.write() as connection:
                connection.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('revsum'))"))
                yield connection
            return
        try:
            # With foreign keys on, rebuilding a table deletes the rows that cascade from it.
            with self._transaction("PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE") as connection:
                yield connection
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise DatabaseError(
                        f"Upgrading {self.name} would orphan rows; it is unchanged."
                    )
        finally:
            self.close()

    def ping(self) -> None:
        self.fetch(sa.select(1))

    def close(self) -> None:
        self._engine.dispose()
        self._fetcher.dispose()

    @contextmanager
    def _transaction(self, *opening: str, **options: Any) -> Iterator[sa.Connection]:
        with (
            self._explaining(),
            self._engine.connect() as connection,
            connection.execution_options(**options).begin(),
        ):
            for statement in opening:
                connection.exec_driver_sql(statement)
            yield connection

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            # Later lines of a driver's message can quote a row.
            cause = str(error.orig).partition("\n")[0].rstrip(".")
            passing = error.connection_invalidated or isinstance(error, sa.exc.OperationalError)
            kind = DatabaseUnavailableError if passing else DatabaseError
            raise kind(
                f"Cannot use the database at {self.name}: {cause}. "
                "Check that it is available and that REVSUM_DATABASE_URL is right."
            ) from None
        except sa.exc.TimeoutError:
            raise DatabaseUnavailableError(
                f"Every connection to the database at {self.name} is busy. Try again shortly."
            ) from None


def _parse(url: str) -> sa.URL:
    try:
        parsed = sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise DatabaseError(f"REVSUM_DATABASE_URL is not a database URL. {_URL_HELP}") from None
    if "@" in (parsed.host or ""):
        raise DatabaseError("REVSUM_DATABASE_URL has an @ in its password. Write it as %40.")
    backend = parsed.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise DatabaseError(f"REVSUM_DATABASE_URL names {backend}, not supported. {_URL_HELP}")
    if parsed.host or parsed.database in (None, "", ":memory:"):
        raise DatabaseError(f"REVSUM_DATABASE_URL names no SQLite file. {_URL_HELP}")
    return parsed.set(drivername="sqlite")


def _postgres_engine(url: sa.URL, **options: Any) -> sa.Engine:
    timeouts = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
    return sa.create_engine(
        url.set(query={**timeouts, **url.query}),
        # Prepared statements break behind pgbouncer.
        connect_args={"prepare_threshold": None},
        # Connections open on demand. Overflow ones would close again at each lull of a busy server.
        pool_size=8,
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,
        **options,
    )


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    waiting = {"timeout": str(_SQLITE_WAIT_SECONDS)}
    engine = sa.create_engine(url.set(query={**waiting, **url.query}), hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        # Otherwise a deleted review's words stay in the file's free pages.
        connection.execute("PRAGMA secure_delete = ON")
        if wal_is_safe(sqlite3.sqlite_version_info):
            connection.execute("PRAGMA journal_mode = WAL")

    return engine


def wal_is_safe(version: tuple[int, int, int]) -> bool:
    """Whether this SQLite has the fix for a rare corruption in write-ahead logging."""
    backports = {(3, 44): 6, (3, 50): 7}
    return version >= (3, 51, 3) or version[2] >= backports.get(version[:2], version[2] + 1)
