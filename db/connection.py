"""Engines and transactions that behave alike on SQLite and Postgres."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import sqlalchemy as sa

from db.diagnosis import diagnose
from db.errors import DatabaseError, DatabaseUnavailableError
from db.urls import parse_url, shown

_OLDEST_SQLITE = (3, 35)
_SQLITE_WAIT_SECONDS = 60


class Database:
    """One process's way to the tables. Nothing connects until a transaction starts."""

    def __init__(self, url: str, schema: str | None = None) -> None:
        parsed = parse_url(url)
        self.is_sqlite = parsed.get_backend_name() == "sqlite"
        self.schema = None if self.is_sqlite else schema
        self.name = shown(parsed)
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
            # The checkpoint does nothing unless another program keeps the file in WAL mode.
            return self._transaction("BEGIN IMMEDIATE", after="PRAGMA wal_checkpoint(TRUNCATE)")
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
        # With foreign keys on, rebuilding a table deletes the rows that cascade from it.
        with self._transaction("PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE") as connection:
            yield connection
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise DatabaseError(f"Upgrading {self.name} would orphan rows; it is unchanged.")

    def ping(self) -> None:
        self.fetch(sa.select(1))

    def close(self) -> None:
        self._engine.dispose()
        self._fetcher.dispose()

    @contextmanager
    def _transaction(
        self, *opening: str, after: str | None = None, **options: Any
    ) -> Iterator[sa.Connection]:
        with self._explaining(), self._engine.connect() as connection:
            with connection.execution_options(**options).begin():
                for statement in opening:
                    connection.exec_driver_sql(statement)
                yield connection
            if after:
                connection.exec_driver_sql(after).close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as error:
            raise diagnose(error, self.name) from None
        except sa.exc.TimeoutError:
            raise DatabaseUnavailableError(
                f"Every connection to the database at {self.name} is busy. Try again shortly."
            ) from None


def _postgres_engine(url: sa.URL, **options: Any) -> sa.Engine:
    timeouts = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
    return sa.create_engine(
        url.set(query={**timeouts, **url.query}),
        # Prepared statements break behind pgbouncer.
        connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
        # Connections open on demand. Overflow ones would close again at each lull of a busy server.
        pool_size=8,
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,
        **options,
    )


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise DatabaseError(
            f"revsum needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python "
            f"has {sqlite3.sqlite_version}. Use a newer build of Python, or Postgres."
        )
    waiting = {"timeout": str(_SQLITE_WAIT_SECONDS)}
    engine = sa.create_engine(
        url.set(query={**waiting, **url.query}),
        # A connection that is kept would go on using a file that has been replaced.
        poolclass=sa.NullPool,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None
        connection.execute("PRAGMA foreign_keys = ON")
        # Otherwise a deleted review's words stay in the file's free pages.
        connection.execute("PRAGMA secure_delete = ON")
        # They would stay in a write-ahead log too, and a file with one cannot be read without
        # writing. A file keeps its log while it is read-only or is open elsewhere.
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = DELETE")

    return engine
