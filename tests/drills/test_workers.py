"""Drills 5 to 9 and 11: reviews change under a job, and workers die, freeze or are stopped."""

import os
import signal
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from db.monitoring import read_failures, read_status, unfinished
from db.removal import delete_product, delete_reviews
from db.requeueing import requeue
from db.tables import work
from tests.support.catalogue import (
    PUBLISHED,
    SECRET,
    SECRET_WORD,
    contents,
    drain,
    outcomes,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)
from tests.support.servers import wait_until


def status(stack):
    return read_status(stack.database, lambda _: "")


def test_changes_throughout_a_job_are_kept_and_deleted_words_are_not(stack):
    database = stack.database
    final = {each.review_id: each for each in reviews_of("a")}
    store(database, [*final.values(), review("a", "secret", SECRET)])
    worker = stack.worker(shut=["opinions", "publish"])

    def change(*changes):
        store(database, changes)
        final.update((each.review_id, each) for each in changes)

    worker.waiting_at("opinions")
    change(review("a", "r0", "The keyboard is lovely to type on."))
    delete_reviews(database, "a", ["secret"])
    worker.open("opinions")
    for published in (1, 2, 3):
        worker.waiting_at("publish")
        change(
            review("a", f"new{published}", f"The storage is great for {published} films."),
            review("a", "r1", f"The battery died after {published} days.", 1),
        )
        worker.let_through("publish")
        worker.waiting_at("publish")
        assert outcomes(database, "a") == ["published"] * published + [None]
        assert tables_holding(database, SECRET_WORD) == set()
    worker.open("publish")
    stack.assert_ends_as(list(final.values()))


def test_readers_see_old_or_new_rows_when_a_worker_is_killed(stack):
    database = stack.database
    store(database, reviews_of("a"))
    drain(database)
    old = contents(database, PUBLISHED)
    store(database, [review("a", "new", SECRET)])

    first = stack.worker(shut=["opinions"], lease_seconds=1)
    first.waiting_at("opinions")
    first.kill()
    assert contents(database, PUBLISHED) == old

    second = stack.worker(shut=["announced"], lease_seconds=1)
    model_process = second.waiting_at("announced")
    assert contents(database, PUBLISHED) == old
    second.shut("publish")
    os.kill(model_process, signal.SIGKILL)
    second.waiting_at("publish")
    assert contents(database, PUBLISHED) == old

    second.open("announced")
    second.open("publish")
    stack.assert_ends_as([*reviews_of("a"), review("a", "new", SECRET)])
    assert contents(database, PUBLISHED) != old
    assert outcomes(database, "a") == ["published", "lost", "lost", "published"]


def freeze_between_transactions(stack, worker):
    """Frozen inside a heartbeat it would keep a lock, which is another drill."""
    worker.send_to_group(signal.SIGSTOP)
    try:
        if stack.database.is_sqlite:
            path = sa.make_url(stack.database.name).database
            with closing(sqlite3.connect(path, timeout=0)) as connection:
                connection.execute("BEGIN EXCLUSIVE")
                return True
        with stack.database.write() as connection:
            if connection.execute(sa.select(work).with_for_update(skip_locked=True)).first():
                return True
    except sqlite3.OperationalError:
        pass
    worker.send_to_group(signal.SIGCONT)
    return False


def test_worker_frozen_past_its_lease_changes_nothing(stack):
    database = stack.database
    store(database, reviews_of("a"))
    frozen = stack.worker(shut=["publish"], lease_seconds=2)
    frozen.waiting_at("publish")
    wait_until(lambda: freeze_between_transactions(stack, frozen), "the worker is frozen")

    store(database, [review("a", "new", SECRET)])
    stack.worker()
    stack.settle()
    names = ("work", "attempts", "changes", "cache", *PUBLISHED)
    before = [rows(database, name) for name in names]
    frozen.open("publish")
    frozen.send_to_group(signal.SIGCONT)
    frozen.logs('"message": "lost"')

    assert [rows(database, name) for name in names] == before
    assert outcomes(database, "a") == ["lost", "published"]
    stack.assert_ends_as([*reviews_of("a"), review("a", "new", SECRET)])


@pytest.mark.parametrize(
    ("text", "settings", "outcome", "cause"),
    [
        ("This one crashes the worker.", {"lease_seconds": 1}, "lost", "stopped answering"),
        ("This one hangs the worker.", {"job_deadline_seconds": 3}, "failed", "deadline of 3 s"),
    ],
    ids=["crash", "hang"],
)
def test_poisonous_product_fails_while_others_proceed(stack, text, settings, outcome, cause):
    store(stack.database, [review("poison", "r", text)])
    store(stack.database, reviews_of("a", "b"))
    stack.worker(max_attempts=2, **settings)

    assert stack.settle() == ["poison"]
    assert outcomes(stack.database, "poison") == [outcome] * 2
    [failure] = read_failures(stack.database)
    assert (failure.product_id, failure.attempts) == ("poison", 2)
    assert cause in failure.cause
    delete_product(stack.database, "poison")
    stack.assert_ends_as(reviews_of("a", "b"))


def test_worker_with_a_missing_model_uses_up_no_attempts(stack):
    store(stack.database, reviews_of("a"))
    worker = stack.worker(shut=["load"], max_attempts=1, sweep_seconds=0.05)
    wait_until(lambda: worker.log.count("Cannot load") >= 2, "it has tried again")

    assert rows(stack.database, "attempts") == []
    assert unfinished(stack.database) == {"a": "due"}
    wait_until(
        lambda: (
            [each.problem for each in status(stack).workers] == ["Cannot load the reader model."]
        ),
        "status shows the problem",
    )
    worker.open("load")
    stack.assert_ends_as(reviews_of("a"))
    wait_until(lambda: [each.problem for each in status(stack).workers] == [None], "it is cleared")


def test_requeue_and_term_in_the_middle_of_a_job(stack):
    database = stack.database
    store(database, reviews_of("a"))
    worker = stack.worker(shut=["publish"], max_attempts=1)
    worker.waiting_at("publish")
    requeue(database, ["a"], {})
    worker.let_through("publish")
    worker.waiting_at("publish")
    assert outcomes(database, "a") == ["published", None]

    worker.send(signal.SIGTERM)
    assert worker.exit_status() == 0
    assert unfinished(database) == {"a": "due"}
    assert status(stack).workers == ()
    assert {each["level"] for each in worker.events()} == {"info"}

    # As systemd stops a service: the supervisor and its child each get the signal.
    worker = stack.worker(shut=["publish"], max_attempts=1)
    worker.waiting_at("publish")
    worker.send_to_group(signal.SIGTERM)
    assert worker.exit_status() == 0
    assert outcomes(database, "a") == ["published", "released", "released"]
    assert rows(database, "work")[0].attempts == 0

    drain(database)
    stack.assert_ends_as(reviews_of("a"))
