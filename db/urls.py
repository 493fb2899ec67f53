"""Read a database's URL. No error shows it, since it may hold a password."""

import re
from urllib.parse import unquote, urlsplit

import sqlalchemy as sa

from db.errors import DatabaseError

_HELP = "Use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE."
_HOST_LIST = re.compile(r"(postgres[\w+]*://(?:[^@]*@)?+)([^/?@]*,[^/?@]*)([/?].*|)")


def parse_url(url: str) -> sa.URL:
    try:
        parsed = _with_host_list(url) or sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise DatabaseError(f"REVSUM_DATABASE_URL is not a database URL. {_HELP}") from None
    if "@" in (parsed.host or ""):
        raise DatabaseError("REVSUM_DATABASE_URL has an @ in its password. Write it as %40.")
    backend = parsed.get_backend_name()
    if backend in ("postgres", "postgresql"):
        return parsed.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise DatabaseError(f"REVSUM_DATABASE_URL names {backend}, not supported. {_HELP}")
    if parsed.host or parsed.database in (None, "", ":memory:"):
        raise DatabaseError(f"REVSUM_DATABASE_URL names no SQLite file. {_HELP}")
    return parsed.set(drivername="sqlite")


def shown(url: sa.URL) -> str:
    # The query string can hold a password too.
    hosts = ",".join(url.normalized_query.get("host", ()))
    return url.set(host=hosts or url.host, query={}).render_as_string(hide_password=True)


def _with_host_list(url: str) -> sa.URL | None:
    """SQLAlchemy takes Postgres's `HOST:PORT,HOST:PORT` only in the query."""
    if not (match := _HOST_LIST.fullmatch(url)):
        return None
    start, hosts, rest = match.groups()
    servers = [urlsplit(f"//{each}") for each in hosts.split(",")]
    return sa.make_url(start + rest).update_query_dict(
        {
            "host": ",".join(unquote(each.hostname or "") for each in servers),
            "port": ",".join(str(each.port or "") for each in servers),
        }
    )
