import signal
from datetime import UTC, datetime, timedelta

import pytest

from db.monitoring import report_alive, report_problem, report_state, unfinished
from db.tables import work
from tests.support.catalogue import ScriptedModels, drain, queue_of, review, rows, store
from worker.process.shift import worker_name


def add(database, *product_ids):
    store(database, [review(each, "r") for each in product_ids])


def fail_all(database):
    def out_of_memory(*_):
        raise RuntimeError("out of memory")

    drain(database, ScriptedModels(out_of_memory), retry_seconds=0)


def test_status_shows_counts_workers_and_progress(command, database):
    add(database, "a")
    drain(database)
    add(database, "b")
    fail_all(database)
    add(database, "c", "d", "e")
    queue_of(database).claim("c").heartbeat("Reading reviews 40%")
    report_problem(database, "host:1", "no model")
    report_alive(database, "host:1", 600)

    found = command("status", "--json").json
    assert [found[state] for state in ("current", "due", "running", "failed")] == [1, 2, 1, 1]
    shown = command("status").out
    assert "1 current, 2 due, 1 running, 1 failed" in shown
    assert "The oldest update has waited 0:0" in shown
    assert "host:1 cannot work: no model" in shown
    assert "Running c on test-worker, attempt 1: Reading reviews 40%" in shown


def test_status_shows_a_failed_attempt_until_the_next_begins(command, database):
    add(database, "a", "b")
    queue = queue_of(database, retry_seconds=600, max_attempts=5)
    queue.claim("a").fail("First fault", "", {})
    queue.claim("a").fail("Second fault", "", {})
    queue.claim("a").release("released", {})

    found = command("status", "--json").json
    [retry] = found["retries"]
    assert (found["due"], found["retrying"]) == (2, 1)
    assert (retry["product_id"], retry["attempt"], retry["cause"]) == ("a", 2, "Second fault")
    next_try = datetime.fromisoformat(retry["next_try_at"])
    assert next_try == rows(database, "work", product_id="a")[0].not_before
    said = f"Attempt 2 of a failed on test-worker. Next try from {next_try:%F %T} UTC."
    assert f"{said}\n  Second fault\n" in command("status").out
    assert "will be tried again" in command("failed").err
    queue.claim("a")
    assert command("status", "--json").json["retries"] == []


def test_a_dead_workers_attempt_shows_once_its_lease_has_run_out(command, database):
    add(database, "a")
    queue_of(database).claim()
    ran_out = datetime.now(UTC) - timedelta(hours=1)
    with database.write() as connection:
        connection.execute(work.update().values(lease_expires_at=ran_out))
    [retry] = command("status", "--json").json["retries"]
    assert "stopped answering" in retry["cause"]
    assert retry["failed_at"] == retry["next_try_at"] == ran_out.isoformat()


def test_status_stays_short_with_many_jobs_and_retries(command, database):
    add(database, *(f"p{number:02}" for number in range(30)))
    queue = queue_of(database, retry_seconds=600)
    for lease in [queue.claim() for _ in range(30)][:22]:
        lease.fail("A fault", "", {})

    found = command("status", "--json").json
    assert (found["retrying"], len(found["retries"]), len(found["jobs"])) == (22, 20, 8)
    shown = command("status").out
    assert shown.count("Running") == 3
    assert "5 more on test-worker" in shown
    assert "2 more products waiting" in shown


def test_status_says_when_no_worker_can_work(command, database):
    def stalled():
        return command("status", "--json").json["stalled"]

    assert stalled() is None
    add(database, "a", "b")
    assert stalled() == "no_worker"
    assert "Workers: none. To work through" in command("status").out
    queue_of(database).claim()
    assert stalled() is None
    report_problem(database, "host:1", "no model")
    report_alive(database, "host:1", 600)
    assert stalled() == "every_worker_has_a_problem"
    assert "No worker can work" in command("status").out
    report_state(database, "host:2", is_loading=True, device="cuda:0", precision="bfloat16")
    report_alive(database, "host:2", 600)
    assert stalled() is None
    assert "host:2 (cuda:0, bfloat16) is loading models" in command("status").out


def test_health_check_needs_an_able_worker_on_this_host(command, database):
    here = worker_name(7)
    report_alive(database, "elsewhere:7", 600)
    assert command("status", "--check-host").status == 1
    report_alive(database, here, 600)
    assert command("status", "--check-host").status == 0
    report_problem(database, here, "no model")
    assert command("status", "--check-host").status == 1


def test_failed_shows_cause_attempts_and_traceback(command, database):
    assert command("failed").out == "No product has failed.\n"
    add(database, "a")
    fail_all(database)
    [failure] = command("failed", "--json").json
    assert (failure["attempts"], failure["cause"]) == (3, "RuntimeError: out of memory")
    assert command("failed").out.splitlines()[1:] == ["  RuntimeError: out of memory"]
    shown = command("failed", "--traceback").out
    assert "in out_of_memory" in shown
    assert shown.endswith("\n  RuntimeError: out of memory\n")


def test_requeue_failed_takes_at_most_the_limit(command, database):
    add(database, "a", "b", "c")
    fail_all(database)
    assert command("requeue", "--failed", "--limit", 2, "--json").json == {"requeued": ["a", "b"]}
    assert unfinished(database) == {"a": "due", "b": "due", "c": "failed"}


def test_new_model_makes_products_outdated_until_they_are_requeued(command, database, monkeypatch):
    add(database, "a", "b", "c")
    drain(database)
    assert command("requeue", "--outdated", "--json").json == {"requeued": []}
    monkeypatch.setenv("REVSUM_VERIFIER_MODEL", "a-better/verifier")
    for left, requeued in ((3, ["a", "b"]), (1, ["c"]), (0, [])):
        status = command("status", "--json").json
        assert (status["current"], status["outdated"]) == (3, left)
        assert command("requeue", "--outdated", "--limit", 2, "--json").json["requeued"] == requeued
        drain(database)


def test_requeue_can_change_the_profile(command, database):
    add(database, "a")
    drain(database)
    assert command("requeue", "a", "--profile", "fast").out == "Requeued 1 product.\n"
    drain(database)
    assert {row.profile for row in rows(database, "summaries")} == {"fast"}


@pytest.mark.parametrize(
    ("arguments", "message"), [((), "Name the products"), (("a", "typo"), "no product 'typo'")]
)
def test_requeue_refuses_an_unclear_request(command, database, arguments, message):
    add(database, "a")
    drain(database)
    finished = command("requeue", *arguments)
    assert (finished.status, unfinished(database)) == (1, {})
    assert message in finished.err


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_worker_refuses_to_start_before_the_upgrade(command, monkeypatch):
    monkeypatch.setenv("REVSUM_DATABASE_SCHEMA", "not_yet_made")
    refused = command("worker")
    assert refused.status == 1
    assert "Run: revsum db upgrade" in refused.err
    assert "made-up-secret" not in refused.err
    assert command("db", "upgrade").status == 0
    assert command("status", "--json").json["due"] == 0


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_second_ctrl_c_does_not_interrupt_the_tidying_up(command, monkeypatch):
    tidied = []

    def status(_service):
        try:
            signal.raise_signal(signal.SIGINT)
        finally:
            signal.raise_signal(signal.SIGINT)
            tidied.append(True)

    monkeypatch.setattr("revsum.Revsum.status", status)
    monkeypatch.setattr("time.monotonic", lambda: 1000.0)
    # A job in the background inherits an order to ignore it.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    finished = command("status")
    signal.signal(signal.SIGINT, inherited)
    assert (finished.status, tidied) == (130, [True])
