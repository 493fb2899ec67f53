"""A product that the database will not take must not hold up the others."""

import pytest

from db.errors import DatabaseUnavailableError
from db.monitoring import read_failures, unfinished
from tests.support.catalogue import drain, execute, outcomes, refresher_of, review, store


def break_product_a(database, postgres_error):
    store(database, [review("a", "r")])
    store(database, [review("b", "r")])
    trigger = "CREATE TRIGGER broken BEFORE INSERT ON summaries FOR EACH ROW"
    trigger += " WHEN (NEW.product_id = 'a')"
    if database.is_sqlite:
        execute(database, f"{trigger} BEGIN SELECT json('malformed'); END")
        return
    function = "CREATE FUNCTION broken() RETURNS trigger LANGUAGE plpgsql"
    execute(
        database,
        f"{function} AS 'BEGIN RAISE {postgres_error}; END'",
        f"{trigger} EXECUTE FUNCTION broken()",
    )


def test_a_timeout_or_a_failing_trigger_uses_up_attempts(database):
    break_product_a(database, "query_canceled")
    drain(database, retry_seconds=0)
    assert unfinished(database) == {"a": "failed"}
    [failure] = read_failures(database)
    assert failure.attempts == 3
    assert ("malformed JSON" if database.is_sqlite else "statement_timeout") in failure.cause


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_a_locked_product_keeps_its_attempts_and_lets_others_by(database, monkeypatch):
    monkeypatch.setattr("db.lease.Lease._write.__defaults__", (0,))
    break_product_a(database, "lock_not_available")
    with pytest.raises(DatabaseUnavailableError):
        refresher_of(database).refresh()
    assert outcomes(database, "b") == ["published"]
    assert (unfinished(database), outcomes(database, "a")) == ({"a": "due"}, ["deferred"])
