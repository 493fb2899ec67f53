"""A database that release a86ce15 made from the made-up example, with two hides and an erasure."""

import gzip
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from db.connection import Database
from revsum import Revsum
from tests.support.stand_in import StandInModels
from worker.jobs.model_holder import ModelHolder
from worker.settings import ModelSettings

RELEASED = Path(__file__).parent / "releases/a86ce15.db.gz"
EXAMPLE = Path(__file__).parents[2] / "examples/made-up-reviews.csv"
PRODUCTS = ["demo-laptop", "demo-speaker", "demo-tablet"]


def tables_of(connection):
    metadata = sa.MetaData()
    metadata.reflect(connection)
    return [each for each in metadata.sorted_tables if each.name != "revsum_version"]


@pytest.fixture
def released(database_url, monkeypatch):
    """The rows as they were, by table. On Postgres they are copied into revision 0001."""
    monkeypatch.setattr(ModelHolder, "models", StandInModels(ModelSettings().choice()))
    Path("test.db").write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with closing(Database("sqlite:///test.db")) as source, source.read() as connection:
        stored = {
            table.name: [dict(row) for row in connection.execute(table.select()).mappings()]
            for table in tables_of(connection)
        }
    if not database_url.startswith("sqlite"):
        with closing(Database(database_url)) as target, target.migrate() as connection:
            config = Config(attributes={"connection": connection, "schema": None})
            config.set_main_option("script_location", "migrations:.")
            command.upgrade(config, "0001")
            for table in tables_of(connection):
                connection.execute(table.delete())
                if stored[table.name]:
                    connection.execute(table.insert(), stored[table.name])
            connection.execute(sa.text("SELECT setval('attempts_id_seq', 100)"))
    return stored


@pytest.fixture
def service(released, database_url):
    with Revsum(database_url) as service:
        service.upgrade_database()
        yield service


def test_it_opens_whole_and_outdated(released, service):
    summaries = [each for product in service.export() for each in product.summaries]
    assert {(s.product_id, s.aspect, s.rating): s.text for s in summaries} == {
        (row["product_id"], row["aspect"], row["rating"]): row["text"]
        for row in released["summaries"]
    }
    assert sum(len(each.citations) for each in summaries) == len(released["citations"]) > 100
    assert sum(len(each.key_points) for each in summaries) == len(released["key_points"])
    assert (service.status().current, service.status().outdated) == (3, 3)


def test_a_rebuild_keeps_aspect_names_hides_and_erasures(service):
    names = {each: {aspect.name for aspect in service.aspects(each)} for each in PRODUCTS}
    assert sorted(service.requeue(outdated=True)) == PRODUCTS
    report = service.run(EXAMPLE)

    assert (sorted(report.refreshed), report.ingest.skipped) == (PRODUCTS, 1)
    assert service.status().outdated == 0
    assert all(names[each] <= {aspect.name for aspect in service.aspects(each)} for each in names)
    laptop = service.show("demo-laptop")
    assert "say the keyboard is great" in laptop.summary().text
    assert laptop.summary("camera").text is None
    assert "l026" not in {each.review_id for s in laptop.summaries for each in s.citations}


def test_a_takedown_reaches_what_the_release_quoted(released, service):
    point = next(row for row in released["key_points"] if row["quoted_review_id"])
    service.delete(point["product_id"], point["quoted_review_id"])
    summary = service.show(point["product_id"]).summary(point["aspect"], point["rating"])
    assert (summary.text, summary.key_points[point["position"]].text) == (None, None)


def test_an_upgrade_is_previewed_rebuilt_and_its_old_text_pinned(released, service):
    old = service.show("demo-laptop").summary()
    [previewed] = service.diff("demo-laptop").products
    draft = previewed.summaries[0].draft.text
    assert (previewed.summaries[0].published.text, service.history("demo-laptop")) == (old.text, [])

    service.requeue(outdated=True)
    service.run()
    assert service.show("demo-laptop").summary().text == draft != old.text
    [entry] = service.history("demo-laptop", aspect="overall", rating=0)
    assert (entry.text, entry.revision) == (old.text, old.revision)
    assert entry.published_at == old.updated_at

    service.pin("demo-laptop", revision=entry.revision)
    service.requeue("demo-laptop")
    service.run()
    pinned = service.show("demo-laptop").summary()
    assert (pinned.text, pinned.citations, pinned.pin) == (old.text, old.citations, "earlier")


def test_a_takedown_reaches_the_releases_text_after_an_edit_and_a_rebuild(released, service):
    """Its words may come from a key point whose review it does not cite."""

    def link(row, column):
        return row["product_id"], row["aspect"], row["rating"], row[column]

    cited = {link(row, "review_id") for row in released["citations"]}
    quoted = {link(r, "quoted_review_id") for r in released["key_points"] if r["quoted_review_id"]}
    for product_id, aspect, rating, review_id in (min(cited), max(quoted - cited)):
        key, revision = {"aspect": aspect, "rating": rating}, service.show(product_id).revision
        service.ingest_records([{"product_id": product_id, "review_id": review_id, "text": "Hm."}])
        service.run()
        assert len(service.history(product_id, **key)) == 1
        service.delete(product_id, review_id)
        assert revision not in {each.revision for each in service.history(product_id, **key)}
