from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from db.errors import LeaseLostError
from db.monitoring import read_failures, unfinished
from db.publication import Publication
from db.queue import ATTEMPTS_KEPT
from db.reading import discovered_of, recipe_of
from db.removal import delete_product
from db.requeueing import requeue
from db.tables import work
from db.work import BULK_REVIEWS
from tests.support.catalogue import outcomes, queue_of, review, rows, store, watching_statements

PAST = datetime(2020, 1, 1, tzinfo=UTC)


def add(database, *product_ids):
    for product_id in product_ids:
        store(database, [review(product_id, "r")])


def publish(lease, snapshot=None, discovered=None):
    tables = ("opinions", "summaries", "key_points", "key_point_reviews", "citations")
    empty = Publication(
        fingerprint="f", cache_keys=(), discovered=discovered, **dict.fromkeys(tables, ())
    )
    lease.publish(snapshot or lease.snapshot(), empty, {})


def let_pass(database, column):
    with database.write() as connection:
        connection.execute(work.update().where(column.is_not(None)).values({column: PAST}))


def test_concurrent_claims_never_share_a_product(database):
    products = [f"p{number:02}" for number in range(40)]
    store(database, [review(each, "r") for each in products])

    def claim_all(_):
        return [lease.product_id for lease in iter(queue_of(database).claim, None)]

    with ThreadPoolExecutor() as pool:
        claimed = [each for its in pool.map(claim_all, range(4)) for each in its]
    assert sorted(claimed) == products


def test_burst_during_a_job_becomes_one_more_job(database):
    add(database, "a")
    queue = queue_of(database)
    lease = queue.claim()
    snapshot = lease.snapshot()
    for number in range(20):
        store(database, [review("a", f"r{number}")])
    assert queue.claim() is None
    publish(lease, snapshot)
    publish(queue.claim())
    assert unfinished(database) == {}


def test_stale_worker_can_do_nothing(database):
    add(database, "a")
    stale = queue_of(database).claim()
    snapshot = stale.snapshot()
    let_pass(database, work.c.lease_expires_at)
    assert queue_of(database).claim().attempt == 2
    before = rows(database, "work")
    for action in (
        lambda: publish(stale, snapshot),
        lambda: stale.heartbeat(None),
        lambda: stale.store(snapshot, []),
        lambda: stale.fail("cause", "traceback", {}),
        lambda: stale.release("released", {}),
    ):
        with pytest.raises(LeaseLostError):
            action()
    assert rows(database, "work") == before
    assert outcomes(database, "a") == ["lost", None]


def test_heartbeat_renews_a_lease(database):
    add(database, "a")
    lease = queue_of(database).claim()
    let_pass(database, work.c.lease_expires_at)
    lease.heartbeat(None)
    assert queue_of(database).claim() is None


def test_retries_back_off_and_then_fail_visibly(database):
    add(database, "a")
    queue = queue_of(database, retry_seconds=600)
    for wait in (600, 1200):
        assert not queue.claim().fail("early", "", {})
        waited = rows(database, "work")[0].not_before - rows(database, "attempts")[-1].finished_at
        assert round(waited.total_seconds(), -2) == wait
        assert (queue.claim(), queue.count_due(5)) == (None, 0)
        let_pass(database, work.c.not_before)
    assert queue.claim().fail("last", "its traceback", {})
    assert queue.claim() is queue.claim("a") is None
    [failure] = read_failures(database)
    assert (failure.attempts, failure.cause, failure.traceback) == (3, "last", "its traceback")


def test_failed_product_gets_one_try_for_a_change_and_all_for_a_requeue(database):
    add(database, "a")
    queue = queue_of(database, retry_seconds=0)

    def tries():
        return len([lease.fail("", "", {}) for lease in iter(queue.claim, None)])

    assert tries() == 3
    store(database, [review("a", "new")])
    assert tries() == 1
    assert requeue(database, ["a", "unknown"], {"max_words": 33}) == ["a"]
    assert tries() == 3
    assert recipe_of(database, "a")["max_words"] == 33


def test_live_updates_go_first_and_a_backfill_gets_every_fifth_claim(database):
    store(database, [review(f"bulk{number}", "r") for number in range(BULK_REVIEWS + 1)])
    add(database, *(f"live{number}" for number in range(8)))
    queue = queue_of(database)
    claimed = [queue.claim().product_id for _ in range(11)]
    assert [each[:4] for each in claimed] == (["live"] * 4 + ["bulk"]) * 2 + ["bulk"]
    assert claimed[:4] == ["live0", "live1", "live2", "live3"]


def test_live_update_takes_its_product_out_of_a_backfill(database):
    store(database, [review(f"p{number}", "r") for number in range(BULK_REVIEWS + 1)])
    store(database, [review("p77", "new")])
    assert queue_of(database).claim().product_id == "p77"


def test_claim_reads_the_index_and_sorts_nothing(database):
    store(database, [review(f"p{number}", "r", "") for number in range(2000)])
    seen = []
    with watching_statements(lambda *each: seen.append(each)):
        queue_of(database).claim()
    searches = [each for each in seen if "ORDER BY work.not_before" in each[0]]
    assert len(searches) == 2
    explain = "EXPLAIN QUERY PLAN " if database.is_sqlite else "EXPLAIN "
    with database.write() as connection:
        connection.exec_driver_sql("ANALYZE work")
        for statement, parameters in searches:
            plan = str([*map(tuple, connection.exec_driver_sql(explain + statement, parameters))])
            assert "ix_work_bulk_not_before" in plan
            assert "Sort" not in plan
            assert "TEMP B-TREE" not in plan


def test_attempts_log_keeps_the_newest_of_each_product(database):
    add(database, "a", "b")
    queue = queue_of(database)
    publish(queue.claim("b"))
    for _ in range(ATTEMPTS_KEPT + 5):
        queue.claim("a").release("released", {})
    publish(queue.claim("a"))
    assert outcomes(database, "a") == ["released"] * (ATTEMPTS_KEPT - 1) + ["published"]
    assert outcomes(database, "b") == ["published"]


def test_discovered_aspects_reach_the_next_job_and_go_with_the_product(database):
    add(database, "a")
    queue, found = queue_of(database), {"aspects": [{"name": "fit"}]}
    publish(queue.claim(), discovered=found)
    requeue(database, ["a"], {})
    assert queue.claim().snapshot().discovered == found
    delete_product(database, "a")
    assert discovered_of(database, "a") is None
