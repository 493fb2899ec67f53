from contextlib import closing

import pytest

from db.connection import Database
from db.errors import DatabaseError, DatabaseUnavailableError
from db.schema import require_current, upgrade
from tests.support.catalogue import SECRET, SECRET_WORD, drain, execute, review, rows, store
from tests.support.servers import free_port

on_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


def publish_and_analyse(database):
    store(database, [review("a", each, SECRET) for each in "123"])
    drain(database)
    execute(database, "ANALYZE")


def sampling(database):
    """The columns whose statistics hold the secret."""
    found = execute(database, "SELECT tablename, attname, s::text FROM pg_stats s")
    traces = (SECRET_WORD, SECRET_WORD.encode().hex())
    return {(table, name) for table, name, text in found if any(each in text for each in traces)}


@on_postgres
def test_statistics_sample_no_words(database):
    publish_and_analyse(database)
    assert sampling(database) == set()
    sampled = execute(database, "SELECT attname FROM pg_stats WHERE tablename = 'reviews'")
    assert ("product_id",) in sampled


@on_postgres
def test_an_upgrade_drops_earlier_samples_and_names_those_that_it_cannot(database, caplog):
    columns = {("reviews", "text"), ("opinions", "text"), ("summaries", "aspect")}
    execute(database, *(f"ALTER TABLE {t} ALTER {c} SET STATISTICS -1" for t, c in columns))
    execute(database, "CREATE VIEW shops AS SELECT text FROM opinions")
    publish_and_analyse(database)
    assert sampling(database) == {("reviews", "text"), ("opinions", "text")}

    upgrade(database)

    assert sampling(database) == {("opinions", "text")}
    assert "old sample of opinions.text" in caplog.text
    aspects = "SELECT * FROM pg_stats WHERE attname = 'aspect'"
    assert execute(database, "ANALYZE", aspects) == []


def test_a_database_with_no_encoding_is_refused(postgres):
    with closing(Database(postgres.new_database("SQL_ASCII"))) as database:
        for action in (require_current, upgrade):
            with pytest.raises(DatabaseError, match=r"SQL_ASCII.*ENCODING 'UTF8'"):
                action(database)


@pytest.mark.parametrize("review_ids", ["1", "12"])
def test_a_narrow_encoding_stores_what_it_can_and_says_why_not_more(postgres, review_ids):
    with closing(Database(postgres.new_database("WIN1252"))) as database:
        upgrade(database)
        store(database, [review("a", "0", "Très bien.")])
        with pytest.raises(DatabaseError, match=r"encoding cannot hold.*ENCODING 'UTF8'"):
            store(database, [review("a", each, "Great 🎉") for each in review_ids])
        assert [row.text for row in rows(database, "reviews")] == ["Très bien."]


@on_postgres
def test_the_first_host_that_answers_is_used(database, database_url):
    url = database_url.replace("@", f"@127.0.0.1:{free_port()},")
    with closing(Database(f"{url}?target_session_attrs=read-write")) as several:
        store(several, [review("a", "r")])
    assert len(rows(database, "reviews")) == 1
    assert "127.0.0.1,127.0.0.1" in several.name
    assert "secret" not in several.name


@on_postgres
@pytest.mark.parametrize(
    ("statements", "advice"),
    [
        (["SET LOCAL statement_timeout = 1", "SELECT pg_sleep(60)"], "raise statement_timeout"),
        (["SET TRANSACTION READ ONLY", "DELETE FROM reviews"], "It is read-only"),
    ],
)
def test_a_refusal_is_no_outage_and_does_not_blame_the_url(database, statements, advice):
    with pytest.raises(DatabaseError, match=advice) as raised:
        execute(database, *statements)
    assert not isinstance(raised.value, DatabaseUnavailableError)
    assert "REVSUM_DATABASE_URL" not in str(raised.value)
