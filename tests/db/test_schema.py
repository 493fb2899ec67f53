from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from db.connection import Database
from db.errors import DatabaseError, DatabaseUnavailableError
from db.removal import delete_reviews
from db.schema import VERSION, VERSION_TABLE, require_current, upgrade
from db.tables import metadata
from tests.support.catalogue import built_from, contents, drain, execute, reviews_of, rows, store
from tests.support.servers import free_port


def test_version_is_the_newest_revision():
    config = Config()
    config.set_main_option("script_location", "migrations:.")
    assert ScriptDirectory.from_config(config).get_heads() == [VERSION]


def test_migrations_build_the_declared_tables(database):
    options = {"version_table": VERSION_TABLE, "compare_server_default": True}
    with database.read() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []
        # Alembic's comparison leaves out these two.
        inspector = sa.inspect(connection)
        for name, table in metadata.tables.items():
            key = inspector.get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]
            assert {each["name"] for each in inspector.get_check_constraints(name)} == {
                each.name for each in table.constraints if isinstance(each, sa.CheckConstraint)
            }


def test_only_sqlite_upgrades_itself(database_url):
    with closing(Database(database_url)) as database:
        if not database.is_sqlite:
            with pytest.raises(DatabaseError, match="Run: revsum db upgrade"):
                require_current(database)
            upgrade(database)
        require_current(database)
        assert rows(database, "change_counter") == [(1, 0)]


def test_tables_of_a_newer_release_are_refused(database):
    execute(database, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    for action in (require_current, upgrade):
        with pytest.raises(DatabaseError, match="newer revsum"):
            action(database)


def test_another_applications_reviews_table_is_refused(database_url):
    with closing(Database(database_url)) as database:
        execute(database, "CREATE TABLE reviews (body text)")
        with pytest.raises(DatabaseError, match=r"another application .* \(reviews\)"):
            upgrade(database)


def test_own_schema_leaves_the_shops_tables_alone(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as shop, closing(Database(url, "revsum")) as ours:
        execute(shop, "CREATE TABLE reviews (body text)", "INSERT INTO reviews VALUES ('mine')")
        upgrade(ours)
        upgrade(ours)
        require_current(ours)
        store(ours, reviews_of("a"))
        store(ours, reviews_of("a"))
        delete_reviews(ours, "a", ["r0"])
        drain(ours)

        assert contents(ours) == built_from(reviews_of("a")[1:])
        assert execute(shop, "SELECT * FROM public.reviews") == [("mine",)]
        assert execute(shop, "SELECT count(*) FROM revsum.reviews") == [(5,)]
        public = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        assert execute(shop, public) == [("reviews",)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://user:made-up%25secret@127.0.0.1:{port}/db",
        "postgresql://user@127.0.0.1:{port}/db?password=made-up-secret",
    ],
)
def test_unreachable_database_is_named_without_its_password(url):
    with closing(Database(url.format(port=free_port()))) as database:
        with pytest.raises(DatabaseUnavailableError, match=r"127\.0\.0\.1") as raised:
            upgrade(database)
        assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "made-up-secret",
        "mysql://u:secret@h/d",
        "postgresql://u:a@secret@h/d",
        "postgresql://u:secret@h:1,i:x/d",
        "sqlite://",
    ],
)
def test_unusable_url_is_refused_without_being_shown(url):
    with pytest.raises(DatabaseError, match="REVSUM_DATABASE_URL") as raised:
        Database(url)
    assert "secret" not in str(raised.value)
