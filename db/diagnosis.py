"""Tell an outage from a refusal, and word a driver's error for users."""

from dataclasses import dataclass

import sqlalchemy as sa

from db.errors import DatabaseError, DatabaseUnavailableError

USE_UTF8 = "Use a database made with: CREATE DATABASE NAME ENCODING 'UTF8' TEMPLATE template0"


@dataclass(frozen=True, kw_only=True, slots=True)
class _Trouble:
    codes: tuple[str, ...]
    """How Postgres's SQLSTATEs and the names of SQLite's errors start."""
    advice: str
    is_outage: bool = False


_UNREACHABLE = _Trouble(
    codes=("08", "57P", "53300", "SQLITE_CANTOPEN"),
    advice="Check that it is available and that REVSUM_DATABASE_URL is right.",
    is_outage=True,
)
_TROUBLES = (
    _UNREACHABLE,
    _Trouble(
        codes=("40001", "40P01", "55P03", "SQLITE_BUSY", "SQLITE_LOCKED"),
        advice="Another connection holds a lock. Try again when it has finished.",
        is_outage=True,
    ),
    _Trouble(codes=("53100", "SQLITE_FULL"), advice="Free some space on its disk, and try again."),
    _Trouble(codes=("58030", "SQLITE_IOERR"), advice="Check its disk: it may be full or failing."),
    _Trouble(codes=("25006",), advice="It is read-only. Connect to a server that takes writes."),
    _Trouble(codes=("SQLITE_READONLY",), advice="Allow writing to the file and to its folder."),
    _Trouble(codes=("42501",), advice="Grant that right to the role that revsum connects as."),
    _Trouble(
        codes=("57014",),
        advice="If that is a timeout, raise statement_timeout for the role that revsum uses.",
    ),
    _Trouble(
        codes=("22P05",),
        advice=f"Its encoding cannot hold every character that reviews have. {USE_UTF8}",
    ),
    _Trouble(
        codes=("XX001", "XX002", "SQLITE_CORRUPT", "SQLITE_NOTADB"),
        advice="It is damaged, or is no database. Restore it from a backup.",
    ),
)
_REFUSED = _Trouble(codes=(), advice="Look for a trigger, a limit or a change to revsum's tables.")


def diagnose(error: sa.exc.DBAPIError, database_name: str) -> DatabaseError:
    """Only lost connections and locks are outages: the rest would happen again."""
    trouble = _trouble(error)
    # Later lines of a driver's message can quote a row.
    cause = str(error.orig).partition("\n")[0].rstrip(".")
    kind = DatabaseUnavailableError if trouble.is_outage else DatabaseError
    return kind(f"Cannot use the database at {database_name}: {cause}. {trouble.advice}")


def _trouble(error: sa.exc.DBAPIError) -> _Trouble:
    code = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
    # An error has no code if no server answered, and no statement if it came while connecting.
    is_unanswered = isinstance(error, sa.exc.OperationalError) or error.statement is None
    if error.connection_invalidated or (is_unanswered and not code):
        return _UNREACHABLE
    return next((each for each in _TROUBLES if code.startswith(each.codes)), _REFUSED)
