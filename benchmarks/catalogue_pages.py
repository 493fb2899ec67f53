"""Sorted pages of a large catalogue against its first unsorted page, on SQLite and Postgres.

    python -m benchmarks.catalogue_pages [--products 100000] [--database-url URL]

The made-up products have random counts, and are stored with no reviews. One in fifty is not
summarised. Whole requests are timed in this process, taking turns so that noise reaches all alike.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime

import psycopg
import sqlalchemy as sa
from fastapi.testclient import TestClient

from db import tables
from db.connection import Database
from db.ranking import recount, rerank
from db.schema import upgrade
from db.statements import Row, chunks, insert
from revsum import Revsum
from revsum.http import cursors
from revsum.http.app import create_app
from tests.support.servers import Postgres

SAMPLES = 21
ASPECTS = {"overall": 1, "fit": 0.8, "fabric": 0.4, "zip": 0.01}
"""With the share of products that have each."""
CATEGORIES = {"Women": 50, "Men": 5} | {f"Category {n}": 0.15 for n in range(300)}
SORTED = [
    {"sort": "rating"},
    {"sort": "reviews"},
    {"sort": "complaints"},
    {"sort": "rating", "category": "Women"},
    {"sort": "rating", "category": "Category 7"},
    {"sort": "complaints", "aspect": "fit"},
    {"sort": "complaints", "aspect": "zip"},
    {"sort": "complaints", "aspect": "fit", "category": "Men"},
]


def rows_of(product_id: str, chance: random.Random) -> Iterator[tuple[sa.Table, Row]]:
    its, is_published = {"product_id": product_id}, chance.random() > 0.02
    [category] = chance.choices(list(CATEGORIES), list(CATEGORIES.values()))
    yield tables.products, {**its, "category": category, "revision": int(is_published)}
    yield tables.work, its
    reviews = int(chance.lognormvariate(2.5, 1.3)) + 1
    for aspect, share in ASPECTS.items() if is_published else ():
        if chance.random() > share:
            continue
        count = reviews if aspect == "overall" else chance.randint(1, reviews)
        complaints = chance.randint(0, count)
        summary = {
            "text": "Reviewers say that it is well made, and that it runs small.",
            "review_count": count,
            "positive_count": count - complaints,
            "negative_count": complaints,
            "mean_rating": 5 - 4 * complaints / count,
            "profile": "fused",
            "fingerprint": "made up",
            "revision": 1,
            "updated_at": datetime.now(UTC),
        }
        for rating in (0, 3):
            yield tables.summaries, {**its, "aspect": aspect, "rating": rating, **summary}
        for position, polarity in enumerate(("positive", "negative")):
            point = {"text": "A made-up key point", "polarity": polarity, "review_count": 1}
            place = {**its, "aspect": aspect, "rating": 0, "position": position}
            yield tables.key_points, place | point


def fill(database: Database, products: int) -> None:
    upgrade(database)
    chance, ids = random.Random(0), [f"P{number}" for number in range(products)]
    with database.write() as connection:
        if connection.scalar(sa.select(sa.exists().select_from(tables.products))):
            return
        for chunk in chunks(ids):
            rows = defaultdict(list)
            for product_id in chunk:
                for table, row in rows_of(product_id, chance):
                    rows[table].append(row)
            for table, its in rows.items():
                insert(connection, table, its)
            recount(connection, rerank(connection, chunk))


def addresses(service: Revsum, chosen: dict[str, str]) -> dict[str, tuple[str, dict[str, object]]]:
    """The first, middle and last pages, and the API's first page and one from the middle."""
    filters = {name: value for name, value in chosen.items() if name != "sort"}
    total = service.catalogue_totals(**filters).product_count
    last = -(-total // 25)
    middle = service.products(**chosen, offset=total // 2, limit=2)
    sort = chosen.get("sort")
    _, cursor = cursors.cut(
        middle, 1, lambda each: (sort, each.sort_key, each.product_id) if sort else each.product_id
    )
    return {
        "first": ("/", chosen),
        "middle": ("/", {**chosen, "page": -(-last // 2)}),
        "last": ("/", {**chosen, "page": last}),
        "API first": ("/v1/products", chosen),
        "API middle": ("/v1/products", {**chosen, "cursor": cursor}),
    }


def measure(url: str, products: int) -> None:
    with closing(Database(url)) as database:
        fill(database, products)
    if not database.is_sqlite:
        # As autovacuum would within a minute.
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute("VACUUM ANALYZE")
    os.environ["REVSUM_DATABASE_URL"] = url
    with TestClient(create_app(), base_url="http://localhost") as client, Revsum() as service:
        lists = {
            " ".join(each.values()) or "unsorted": addresses(service, each)
            for each in ({}, *SORTED)
        }
        times = defaultdict(list)
        for _ in range(SAMPLES):
            for name, pages in lists.items():
                for page, (path, query) in pages.items():
                    started = time.perf_counter()
                    client.get(path, params=query).raise_for_status()
                    times[name, page].append(1000 * (time.perf_counter() - started))
    median = {key: statistics.median(its) for key, its in times.items()}
    print(f"{url.partition(':')[0]}: median ms (and times the first unsorted page)")
    print(" " * 22, *(f"{page:>13}" for page in lists["unsorted"]))
    for name, pages in lists.items():
        base = {page: "API first" if page.startswith("API") else "first" for page in pages}
        cells = (
            f"{median[name, page]:7.1f} ({median[name, page] / median['unsorted', base[page]]:.1f})"
            for page in pages
        )
        print(f"{name:22}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--products", type=int, default=100_000)
    parser.add_argument("--database-url", help="a scratch database, to fill once for several runs")
    given = parser.parse_args()
    if given.database_url:
        measure(given.database_url, given.products)
        return
    with tempfile.TemporaryDirectory() as folder:
        measure(f"sqlite:///{folder}/catalogue.db", given.products)
    postgres = Postgres(durable=True)
    try:
        measure(postgres.new_database(), given.products)
    finally:
        postgres.remove()


if __name__ == "__main__":
    main()
