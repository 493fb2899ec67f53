import os
import sqlite3
from functools import partial

import pytest
import sqlalchemy as sa
from hypothesis import settings

from db.connection import Database
from db.schema import upgrade
from tests.support.command_line import run_revsum
from tests.support.servers import MissingProgramError, Postgres, Redis, find_chromium

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@sa.event.listens_for(sa.Engine, "connect")
def do_not_wait_for_the_disk(connection, _record):
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")


def start(server):
    try:
        return server()
    except MissingProgramError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch, tmp_path):
    """Keep a developer's own variables and .env file, and so their database, out of reach."""
    for name in list(os.environ):
        if name.startswith(("REVSUM_", "CELERY_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def postgres():
    server = start(Postgres)
    yield server
    server.remove()


@pytest.fixture(scope="session")
def chromium():
    return start(find_chromium)


@pytest.fixture
def redis_server():
    server = start(Redis)
    yield server
    server.stop()


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/test.db"
        return
    postgres = request.getfixturevalue("postgres")
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


def opened(url):
    database = Database(url)
    upgrade(database)
    yield database
    database.close()


@pytest.fixture
def database(database_url):
    yield from opened(database_url)


@pytest.fixture
def sqlite_database(tmp_path):
    yield from opened(f"sqlite:///{tmp_path}/test.db")


@pytest.fixture
def command(database, database_url, monkeypatch, capsys):
    """Runs `revsum ARGUMENT...` on the test's database."""
    monkeypatch.setenv("REVSUM_DATABASE_URL", database_url)
    return partial(run_revsum, monkeypatch, capsys)
