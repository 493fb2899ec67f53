import pytest
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory

from db.removal import delete_product, delete_reviews
from tests.support.catalogue import (
    contents,
    drain,
    execute,
    review,
    rows,
    store,
    watching_statements,
)
from tests.support.shop import shop

RANKING = ("shelves", "rankings")


@pytest.fixture
def published(database):
    unrated = [review("unrated", f"r{n}", rating=None, category="x" * 1000) for n in range(3)]
    store(database, [*shop(), *unrated])
    drain(database)


def migrated_from(database):
    """The tables as the migration fills them, from this database's summaries."""

    config = Config()
    config.set_main_option("script_location", "migrations:.")
    migration = ScriptDirectory.from_config(config).get_revision("0006").module
    execute(database, "DROP INDEX ix_products_unpublished", *(f"DROP TABLE {n}" for n in RANKING))
    with (
        database.migrate() as connection,
        Operations.context(MigrationContext.configure(connection)),
    ):
        migration.upgrade()
    return contents(database, RANKING)


def test_migration_ranks_as_a_job_does(database, published):
    store(database, [review("waiting", "r0", category="Men")])
    kept = contents(database, RANKING)
    assert len(kept["rankings"]) > 20
    assert migrated_from(database) == kept


def test_places_and_totals_follow_every_change(database, published):
    for change in (
        lambda: store(database, [review("mixed", "r0", category="Boys")]),
        lambda: delete_reviews(database, "mixed", ["r9", "r10", "r11"]),
        lambda: drain(database),
        lambda: delete_product(database, "loved"),
        lambda: delete_reviews(database, "lucky", ["r0", "r1"]),
    ):
        change()
        assert contents(database, RANKING) == migrated_from(database)
    assert {row.category for row in rows(database, "shelves")} == {None, "Men", "Boys", "x" * 1000}


def test_change_that_moves_no_product_writes_no_place(database, published):
    statements = []
    with watching_statements(lambda statement, _: statements.append(statement)):
        store(database, [review("mixed", "r0", product_name="A new name")])
    writes = [each for each in statements if not each.startswith("SELECT")]
    assert any("changes" in each for each in writes)
    assert not [each for each in writes for name in RANKING if name in each]
