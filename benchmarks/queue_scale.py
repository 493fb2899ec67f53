"""Ingest, claims and lookups on Postgres, with 1,000 products and with many more.

    python -m benchmarks.queue_scale [--products 100000]

It starts a throwaway Postgres with its default settings, fsync included. Each product has ten
made-up reviews. Stand-in models summarise one product, and its summaries are copied to the
rest, so that lookups search full tables. The two sizes take turns, so noise reaches both alike.
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from benchmarks.ingest_scaling import made_up_reviews
from db import tables
from db.connection import Database
from db.ranking import recount, rerank
from db.reading import read_product
from db.schema import upgrade
from db.work import NO_LEASE, NOTHING_DUE
from tests.support.catalogue import queue_of, refresher_of, review, store
from tests.support.servers import Postgres

SMALL = 1000
REVIEWS_EACH = 10
SAMPLES = 400
ORIGINAL = "original"


@dataclass(frozen=True)
class Catalogue:
    database: Database
    products: int

    def any_product(self) -> str:
        return f"P{random.randrange(self.products)}"


def ingest(url: str, products: int) -> None:
    """Times the whole command, from a CSV file in which the products are interleaved."""
    count = products * REVIEWS_EACH
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        with path.open("w", encoding="utf-8", newline="") as stream:
            table = csv.DictWriter(stream, list(next(made_up_reviews(1))))
            table.writeheader()
            for number, row in enumerate(made_up_reviews(count)):
                ids = {"product_id": f"P{number % products}", "review_id": f"R{number // products}"}
                table.writerow(row | ids)
        flags = ["--aspects", "electronics", "--database-url", url]
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "revsum", "ingest", path, *flags], cwd=folder
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit("Ingest failed.")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"ingest of {count:,}: {count / seconds:,.0f} a second, peak {megabytes:.0f} MB")


def publish_everywhere(catalogue: Catalogue) -> None:
    reviews = [
        review(ORIGINAL, row["review_id"], row["text"], row["rating"])
        for row in made_up_reviews(REVIEWS_EACH)
    ]
    store(catalogue.database, reviews, max_words=60, min_reviews=3)
    [result] = refresher_of(catalogue.database).refresh([ORIGINAL])
    if result.outcome != "published":
        raise SystemExit(f"The job ended as {result}.")
    products, work = tables.products, tables.work
    with catalogue.database.write() as connection:
        # The copies need no foreign-key checks, which would take most of the time.
        connection.exec_driver_sql("SET LOCAL session_replication_role = replica")
        for table in (tables.summaries, tables.key_points, tables.citations):
            columns = [products.c.product_id, *list(table.c)[1:]]
            copies = sa.select(*columns).join_from(products, table, table.c.product_id == ORIGINAL)
            copies = copies.where(products.c.revision == 0).order_by(products.c.product_id)
            copying = table.insert().from_select(list(table.c), copies)
            count = connection.execute(copying.execution_options(preserve_rowcount=True)).rowcount
            print(f"{catalogue.products:,} products have {count:,} {table.name}")
        connection.execute(products.update().filter_by(revision=0).values(revision=1))
        every = connection.scalars(sa.select(products.c.product_id)).all()
        recount(connection, rerank(connection, every))
        current = {"done_revision": work.c.wanted_revision, **NO_LEASE, **NOTHING_DUE}
        connection.execute(work.update().values(current))


def time_claim(catalogue: Catalogue) -> float:
    queue = queue_of(catalogue.database, lease_seconds=3600)
    started = time.perf_counter()
    if not (queue.next_recipe() and queue.claim()):
        raise SystemExit("Nothing was due.")
    return time.perf_counter() - started


def time_claim_of_one_update(catalogue: Catalogue) -> float:
    with catalogue.database.read() as connection:
        current = sa.select(tables.work.c.product_id).filter_by(due_since=None)
        while not (
            found := connection.scalar(current.filter_by(product_id=catalogue.any_product()))
        ):
            pass
    store(catalogue.database, [review(found, "new")])
    return time_claim(catalogue)


def time_lookup(catalogue: Catalogue) -> float:
    started = time.perf_counter()
    product = read_product(catalogue.database, catalogue.any_product())
    if not (product and product.summary()):
        raise SystemExit("A product has no summary.")
    return time.perf_counter() - started


def compare(name: str, measure: Callable[[Catalogue], float], catalogues: list[Catalogue]) -> None:
    samples = [[1000 * measure(each) for each in catalogues] for _ in range(SAMPLES)]
    for label, percentile in (("median", 50), ("95th percentile", 95)):
        small, large = (
            statistics.quantiles(its, n=100)[percentile - 1] for its in zip(*samples, strict=True)
        )
        print(f"{name}, {label}: {small:.2f} ms, then {large:.2f} ms ({large / small:.2f} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--products", type=int, default=100_000, help="the larger size")
    sizes = (SMALL, parser.parse_args().products)
    random.seed(0)
    postgres, catalogues = Postgres(durable=True), []
    try:
        for products in sizes:
            url = postgres.new_database()
            catalogues.append(Catalogue(Database(url), products))
            upgrade(catalogues[-1].database)
            ingest(url, products)
        compare("claim with every product due", time_claim, catalogues)
        for catalogue in catalogues:
            publish_everywhere(catalogue)
        compare("claim with one product due", time_claim_of_one_update, catalogues)
        compare("lookup of a product's summaries", time_lookup, catalogues)
    finally:
        for catalogue in catalogues:
            catalogue.database.close()
        postgres.remove()


if __name__ == "__main__":
    main()
