"""Drills 10 and 12 to 14: outages, and writers that meet."""

import shutil
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
import sqlalchemy as sa

import migrations
from db.feed import changes_after
from db.schema import VERSION, VERSION_TABLE
from tests.support.catalogue import (
    contents,
    deletion,
    drain,
    outcomes,
    review,
    reviews_of,
    rows,
    store,
)
from tests.support.servers import wait_until


def count_blocked(postgres_database):
    with postgres_database.read() as connection:
        return connection.scalar(sa.text("SELECT count(*) FROM pg_locks WHERE NOT granted"))


def test_job_outlasts_an_outage_across_a_heartbeat_and_a_publish(stack, database_url, request):
    database = stack.database

    @contextmanager
    def outage():
        if database.is_sqlite:
            with database.write():
                yield
            return
        postgres = request.getfixturevalue("postgres")
        postgres.stop()
        try:
            yield
        finally:
            postgres.start()

    store(database, reviews_of("a"))
    # Postgres goes away inside the publishing transaction, when SQLite's lock is the worker's.
    gate = "publish" if database.is_sqlite else "announced"
    impatient = database_url + ("?timeout=0.2" if database.is_sqlite else "")
    worker = stack.worker(shut=["opinions", gate], lease_seconds=1, database_url=impatient)
    worker.waiting_at("opinions")
    with outage():
        worker.logs("missed a heartbeat")
    worker.open("opinions")
    worker.waiting_at(gate)
    waits = worker.log.count("waiting for the database")
    with outage():
        worker.open(gate)
        wait_until(lambda: worker.log.count("waiting for the database") > waits, "it waits")

    stack.assert_ends_as(reviews_of("a"))
    assert outcomes(database, "a") == ["published"]
    assert [row.cursor for row in rows(database, "changes")] == [1]
    store(database, reviews_of("b"))
    stack.assert_ends_as(reviews_of("a", "b"))


def test_concurrent_ingests_end_in_one_state_whatever_their_order(stack):
    def versions(day, text):
        moment = datetime(2025, 1, day, tzinfo=UTC)
        return [
            review(product_id, f"r{number}", text if number < 3 else "", updated_at=moment)
            for product_id in ("a", "b", "gone", "z")
            for number in range(600)
        ]

    old, new = versions(1, "The battery is awful."), versions(2, "The battery\0 is great.")
    last_day = datetime(2025, 1, 3, tzinfo=UTC)
    delete_all = [deletion("gone", f"r{number}", last_day) for number in range(600)]
    files = [stack.export(each) for each in (old, new[::-1], delete_all, old[::-1])]

    producers = [stack.revsum("ingest", file) for file in files]
    assert [each.exit_status() for each in producers] == [0] * 4
    assert stack.revsum("run", files[0], files[1]).exit_status() == 0

    cleaned = versions(2, "The battery is great.")
    stack.assert_ends_as([each for each in cleaned if each.product_id != "gone"])


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_feed_reader_misses_nothing_when_publishers_overtake(stack):
    """SQLite has one writer at a time, so nothing can overtake there."""
    database, seen = stack.database, []

    def read_feed():
        found = changes_after(database, seen[-1].cursor if seen else 0, 100)
        seen.extend(found)
        return [(each.product_id, each.kind) for each in found]

    slow = stack.revsum("run", stack.export(reviews_of("slow")), shut=["announce", "announced"])
    quick = stack.revsum("run", stack.export(reviews_of("quick")), shut=["publish"])
    slow.waiting_at("announce")
    quick.open("publish")
    assert quick.exit_status() == 0
    assert read_feed() == [("quick", "updated")]

    slow.open("announce")
    slow.waiting_at("announced")
    deleter = stack.revsum("delete", "quick")
    wait_until(lambda: count_blocked(database), "the deletion waits for the earlier cursor")
    assert read_feed() == []
    slow.open("announced")
    assert (slow.exit_status(), deleter.exit_status()) == (0, 0)
    assert read_feed() == [("slow", "updated"), ("quick", "deleted")]
    stack.assert_ends_as(reviews_of("slow"))


NEXT_REVISION = f"""
import sqlalchemy as sa
from alembic import op
from tests.drills.gates import pass_gate

revision, down_revision = "9999", "{VERSION}"

def upgrade():
    # On SQLite this rebuilds the table from which all the others cascade.
    with op.batch_alter_table("products") as products:
        products.alter_column("category", type_=sa.String(500))
    op.execute("UPDATE change_counter SET value = value + 1000")
    pass_gate("commit")
"""
NEXT_RELEASE = """
import alembic.command, db.schema
from revsum.cli.app import main
from tests.drills.gates import pass_gate

db.schema.VERSION = "9999"
pass_gate("start")
main()
"""


def test_four_simultaneous_upgrades_apply_once_and_keep_every_row(stack, tmp_path):
    database = stack.database
    store(database, reviews_of("a", "b"))
    drain(database)
    before = contents(database)
    # `python -c` looks in the working directory first, and so finds this copy.
    copy = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "migrations")
    (copy / "versions" / "9999_next.py").write_text(NEXT_REVISION)

    command = (sys.executable, "-c", NEXT_RELEASE, "db", "upgrade")
    upgrades = [stack.start(*command, shut=["start", "commit"]) for _ in range(4)]
    for each in upgrades:
        each.waiting_at("start")
    for each in upgrades:
        each.open("start")
    # SQLite does not show who waits for its lock.
    if not database.is_sqlite:
        wait_until(lambda: count_blocked(database) == 3, "three wait for the first")
    for each in upgrades:
        each.open("commit")

    assert [each.exit_status() for each in upgrades] == [0] * 4
    assert contents(database) == before
    assert rows(database, "change_counter") == [(1, 1002)]
    with database.read() as connection:
        assert connection.execute(sa.text(f"SELECT * FROM {VERSION_TABLE}")).all() == [("9999",)]
