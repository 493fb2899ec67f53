"""The commands and queries in the docs, run as they are written there."""

import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from db.connection import Database
from db.monitoring import unfinished
from db.schema import upgrade
from tests.support.catalogue import drain, reviews_of, rows, store
from tests.support.servers import find_program

SHOP = """
    CREATE TABLE public.reviews (
        id int, product_id int, stars int, title text, body text,
        created_at timestamptz DEFAULT '2025-01-01', updated_at timestamptz DEFAULT '2025-01-01',
        deleted_at timestamptz
    );
    INSERT INTO public.reviews (id, product_id, stars, body)
    SELECT id, 7 + id / 5, 5, E'The battery is "great",\\nsays ' || id FROM generate_series(1, 5) id
"""
A_DAYS_CHANGES = """
    UPDATE public.reviews SET body = 'Edited.', updated_at = '2025-01-02' WHERE id = 1;
    UPDATE public.reviews SET deleted_at = now() WHERE id = 2;
    DELETE FROM public.reviews WHERE id = 3;
    INSERT INTO public.reviews (id, product_id, stars) VALUES (6, 7, 1)
"""
FAILS_AFTER_ONE_ROW = """
    ALTER TABLE public.reviews RENAME TO whole;
    CREATE VIEW public.reviews AS
    SELECT * FROM public.whole WHERE id = 1
    UNION ALL SELECT * FROM public.whole WHERE 1 / (id - id) = 1
"""


def blocks(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.fixture
def shop_url(postgres):
    return postgres.new_database()


@pytest.fixture
def beside_the_shop(shop_url):
    with closing(Database(shop_url, "revsum")) as database:
        upgrade(database)
        yield database


def test_daily_sync_is_exact_and_survives_half_an_export(shop_url, beside_the_shop):
    [recipe] = blocks("operations.md", "sh")
    programs = [Path(sys.executable).parent, Path(find_program("psql")).parent]
    environment = {
        "PATH": os.pathsep.join(map(str, [*programs, os.defpath])),
        "SHOP_DATABASE_URL": shop_url,
        "REVSUM_DATABASE_URL": shop_url,
        "REVSUM_DATABASE_SCHEMA": "revsum",
        "REVSUM_ASPECTS": "electronics",
    }

    def sync_after(statements):
        with psycopg.connect(shop_url) as shop:
            shop.execute(statements)
        status = subprocess.run(recipe, shell=True, env=environment).returncode
        return status, {row.review_id: row.text for row in rows(beside_the_shop, "reviews")}

    first = {str(each): f'The battery is "great",\nsays {each}' for each in range(1, 6)}
    assert sync_after(SHOP) == (0, first)
    drain(beside_the_shop)

    second = {"1": "Edited.", "4": first["4"], "5": first["5"], "6": ""}
    assert sync_after(A_DAYS_CHANGES) == (0, second)
    assert unfinished(beside_the_shop) == {"7": "due"}
    drain(beside_the_shop)

    assert sync_after(FAILS_AFTER_ONE_ROW) == (3, second)
    assert unfinished(beside_the_shop) == {}


def test_example_queries_find_rows(database):
    store(database, reviews_of("demo-tablet"))
    drain(database)
    with database.read() as connection:
        listing, quotes, feed = (
            connection.exec_driver_sql(each).all() for each in blocks("tables.md", "sql")
        )
    assert (listing[0].aspect, listing[0].review_count) == ("overall", 6)
    assert quotes[0].quote.lower() in quotes[0].sentence
    assert feed == [(1, "demo-tablet", "updated")]
