"""Drills 1 to 4: wake-ups are lost, blocked or duplicated."""

import signal
import sys

import pytest
from celery import Celery

from db.monitoring import unfinished
from producer.wake import MAX_WAKE_UPS, QUEUE, TASK
from tests.support.catalogue import outcomes, review, reviews_of, rows, store
from tests.support.servers import wait_until

pytestmark = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


def test_producer_killed_before_its_wake_up_loses_nothing(stack):
    producer = stack.revsum("ingest", stack.export(reviews_of("a")), shut=["broker"])
    producer.waiting_at("broker")
    producer.kill()
    assert unfinished(stack.database) == {"a": "due"}
    assert stack.redis.client.llen(QUEUE) == 0

    assert stack.revsum("ingest", stack.export(reviews_of("b"))).exit_status() == 0
    assert stack.redis.client.llen(QUEUE) == 1
    stack.redis.client.flushall()

    stack.worker()
    stack.assert_ends_as(reviews_of("a", "b"))


def test_ingest_returns_while_redis_is_frozen(stack):
    stack.redis.freeze()
    producer = stack.revsum("ingest", stack.export(reviews_of("a")))
    assert producer.exit_status() == 0
    assert "Cannot reach the broker" in producer.log

    stack.redis.thaw()
    stack.worker()
    stack.assert_ends_as(reviews_of("a"))


def test_idle_and_busy_workers_resume_after_redis_restarts(stack):
    store(stack.database, reviews_of("a"))
    busy = stack.worker(shut=["opinions"])
    busy.waiting_at("opinions")
    idle = stack.worker()
    store(stack.database, reviews_of("b"))
    idle.logs("published")

    stack.redis.stop()
    for worker in (busy, idle):
        worker.logs("Connection to broker lost")
    stack.redis.start()
    store(stack.database, reviews_of("c"))
    wait_until(lambda: "c" not in unfinished(stack.database), "the idle worker consumes again")
    idle.send(signal.SIGTERM)
    assert idle.exit_status() == 0

    backlog = [review(f"p{number}", "r", text="") for number in range(MAX_WAKE_UPS + 8)]
    store(stack.database, backlog)
    wait_until(lambda: stack.redis.client.llen(QUEUE) >= MAX_WAKE_UPS, "the queue is topped up")
    sweeps = set()

    def last_sweep():
        return max(row.alive_until for row in rows(stack.database, "workers"))

    wait_until(lambda: sweeps.add(last_sweep()) or len(sweeps) > 3, "more sweeps have run")
    assert stack.redis.client.llen(QUEUE) == MAX_WAKE_UPS

    busy.open("opinions")
    stack.assert_ends_as([*reviews_of("a", "b", "c"), *backlog])
    wait_until(lambda: not stack.redis.client.llen(QUEUE), "the busy worker consumes again")
    assert outcomes(stack.database, "a") == ["published"]


def test_duplicate_wake_ups_publish_each_revision_once(stack):
    products = [f"p{number}" for number in range(8)]
    store(stack.database, reviews_of(*products))
    with Celery(set_as_current=False, broker=stack.redis.url) as app:
        for _ in range(100):
            app.send_task(TASK, queue=QUEUE)
    plain_celery = (sys.executable, "-m", "celery", "-A", "worker", "worker")
    workers = [stack.worker(shut=["opinions"]), stack.start(*plain_celery, shut=["opinions"])]
    for worker in workers:
        worker.waiting_at("opinions")
    for worker in workers:
        worker.open("opinions")

    stack.assert_ends_as(reviews_of(*products))
    wait_until(lambda: not stack.redis.client.llen(QUEUE), "every wake-up is consumed")
    assert [outcomes(stack.database, each) for each in products] == [["published"]] * 8
    assert sorted(row.product_id for row in rows(stack.database, "changes")) == products
