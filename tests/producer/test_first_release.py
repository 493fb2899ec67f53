"""Loading a file into a database that release a86ce15 loaded it into.

`first_release.json` has made-up files, the `--column` flags that release was given, the ids that
it stored, and how many reviews each file really holds.
"""

import json
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from db.connection import Database
from db.removal import delete_reviews
from db.schema import upgrade
from db.values import RecipeChoice
from producer.ingest import ingest_files
from producer.options import ReadOptions
from tests.support.catalogue import rows

CASES = json.loads(Path(__file__).with_name("first_release.json").read_text("utf-8"))
PLAY = CASES["edited on Google Play"]


@pytest.fixture
def old(database_url):
    """Gives the upgraded database that held these ids of product P."""
    with closing(Database(database_url)) as database:

        def old(stored, erased=()):
            with database.migrate() as connection:
                config = Config(attributes={"connection": connection, "schema": None})
                config.set_main_option("script_location", "migrations:.")
                command.upgrade(config, "0001")
                for statement, ids in {
                    "products VALUES (:id, NULL, 0)": ["P"],
                    "work (product_id, wanted_revision, done_revision) VALUES (:id, 1, 1)": ["P"],
                    "reviews VALUES ('P', :id, 3, '', 'Stored', NULL, NULL)": stored,
                    "tombstones VALUES ('P', :id, NULL, true)": erased,
                }.items():
                    for each in ids:
                        connection.execute(sa.text(f"INSERT INTO {statement}"), {"id": each})
            upgrade(database)
            return database

        yield old


@pytest.fixture
def load(save):
    def load(database, lines, columns=None, **arguments):
        options, recipe = ReadOptions(columns=columns or {}), RecipeChoice(defaults={})
        path = save("\n".join(lines))
        return ingest_files(database, [path], options=options, recipe=recipe, **arguments)

    return load


def ids(database):
    return {row.review_id for row in rows(database, "reviews")}


@pytest.mark.parametrize(
    ("name", "columns"),
    [(name, {}) for name in CASES]
    + [(name, case["columns"]) for name, case in CASES.items() if case["columns"]],
)
def test_reviews_keep_their_ids_and_are_not_doubled(old, load, name, columns):
    case = CASES[name]
    database = old(case["stored"])
    load(database, case["file"], columns)
    assert len(ids(database)) == case["reviews"]
    assert len(ids(database) & set(case["stored"])) == min(case["reviews"], len(case["stored"]))
    assert "Stored" not in {row.text for row in rows(database, "reviews")}
    again = load(database, case["file"], columns, replace=True)
    assert (again.unchanged, again.added, again.deleted) == (case["reviews"], 0, 0)


@pytest.mark.parametrize(
    "name", ["date under an unknown name", "unread column", "cons as the text"]
)
def test_erased_reviews_stay_out(old, load, name):
    database = old([], erased=CASES[name]["stored"])
    for _ in range(2):
        report = load(database, CASES[name]["file"])
        assert report.skip_reasons == {"erased for good": CASES[name]["reviews"]}


def test_later_edit_finds_the_stored_review_and_its_erasure(old, load):
    database = old(PLAY["stored"])
    load(database, PLAY["file"])
    edit = [PLAY["file"][0], PLAY["file"][3].replace("Good", "Superb")]
    assert load(database, edit).changed == 1
    delete_reviews(database, "P", sorted(ids(database)), erase=True)
    assert load(database, [edit[0], edit[1].replace("Superb", "Grand")]).skipped == 1


def test_review_stored_since_is_never_taken_for_another(old, load):
    database = old(["other"])
    load(database, ["product_id,text", "P,Good"])
    assert load(database, ["product_id,text,pros", "P,Good,Fast"]).added == 1
