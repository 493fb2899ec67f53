"""CI runs these a second time with the newest SQLite."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from db.connection import Database
from db.errors import DatabaseError, DatabaseUnavailableError
from db.reading import read_product
from db.removal import delete_reviews
from tests.support.catalogue import SECRET, SECRET_WORD, drain, review, reviews_of, rows, store

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def publish(database):
    store(database, [*reviews_of("a"), review("a", "secret", SECRET)])
    drain(database)


def on_disk():
    return b"".join(each.read_bytes() for each in Path().glob("test.db*"))


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_deleted_words_leave_the_disk_while_another_program_has_the_file_open(database, mode):
    with closing(sqlite3.connect("test.db")) as other:
        other.execute(f"PRAGMA journal_mode = {mode}")
        other.execute("SELECT * FROM reviews").fetchall()
        publish(database)
        assert SECRET_WORD.encode() in on_disk()
        delete_reviews(database, "a", ["secret"])
        assert b"crackles" in on_disk()
        assert SECRET_WORD.encode() not in on_disk()


def test_a_file_with_a_write_ahead_log_gives_it_up(database):
    publish(database)
    database.close()
    with closing(sqlite3.connect("test.db")) as earlier:
        earlier.execute("PRAGMA journal_mode = WAL")
    assert len(rows(database, "reviews")) == 7
    with closing(sqlite3.connect("test.db")) as later:
        assert later.execute("PRAGMA journal_mode").fetchall() == [("delete",)]


def test_a_read_only_file_is_exported_and_says_why_it_cannot_change(command, database):
    publish(database)
    read_only = ("--database-url", "sqlite:///file:test.db?mode=ro&uri=true")
    assert "battery" in command("export", *read_only).out
    assert [each.name for each in Path().glob("test.db*")] == ["test.db"]
    refusal = command("delete", "a", *read_only).err
    assert "Allow writing to the file" in refusal
    assert "REVSUM_DATABASE_URL" not in refusal


@pytest.mark.parametrize(
    "put_back", [os.replace, lambda good, at: at.write_bytes(good.read_bytes())]
)
def test_a_damaged_file_can_be_replaced_while_it_is_in_use(database, put_back):
    publish(database)
    file, good = Path("test.db"), Path("good.db")
    good.write_bytes(file.read_bytes())
    file.write_bytes(b"damaged " * 1000)
    with pytest.raises(DatabaseError, match="Restore it from a backup"):
        read_product(database, "a")
    put_back(good, file)
    assert read_product(database, "a").summary().text


def test_a_full_disk_is_named(database):
    def fill():
        with database.write() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            connection.exec_driver_sql("CREATE TABLE big AS SELECT zeroblob(1000000)")

    with pytest.raises(DatabaseError, match="Free some space"):
        fill()


def test_a_lock_is_an_outage(database, database_url):
    with database.write(), pytest.raises(DatabaseUnavailableError, match="holds a lock"):
        store(Database(f"{database_url}?timeout=0"), reviews_of("a"))


def test_an_old_sqlite_is_refused(database_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(DatabaseError, match=r"needs SQLite 3\.35"):
        Database(database_url)
