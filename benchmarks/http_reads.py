"""Summary reads over HTTP from Postgres with many products, while an ingest runs flat out.

    python -m benchmarks.http_reads [--products 20000] [--processes 2] [--database-url URL]

With no URL it starts a throwaway Postgres with its default settings, fsync included. An empty
database is filled with copies of one product, which stand-in models summarise from the demo's
reviews. Each request is for a random product, sends a token and no ETag. The ingest adds reviews
to the same products for as long as the reads last.
"""

import argparse
import asyncio
import csv
import os
import re
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path

import httpx2
import sqlalchemy as sa

from benchmarks.ingest_scaling import made_up_reviews
from benchmarks.queue_scale import Catalogue
from db import tables
from db.connection import Database
from db.schema import upgrade
from tests.support.catalogue import drain, review, store
from tests.support.servers import Postgres, free_port, listens, wait_until

CONNECTIONS = 16
INGESTED_ROWS = 200_000
DEMO = Path(__file__).parents[1] / "examples" / "made-up-reviews.csv"
ORIGINAL = "original"
READS = {"the overall summary": "?aspect=overall&rating=0", "all of a product's summaries": ""}
OTHER_PATHS = ("/metrics", "/", "/v1/products", "/v1/products?search=nothing", "/operations")
_LENGTH = re.compile(rb"content-length: (\d+)")


def fill(catalogue: Catalogue, reviews_each: int) -> None:
    database = catalogue.database
    upgrade(database)
    with database.read() as connection:
        if connection.scalar(sa.select(sa.exists().select_from(tables.summaries))):
            return
    with DEMO.open(encoding="utf-8", newline="") as stream:
        rated = (row for row in csv.DictReader(stream) if row["rating"])
        reviews = [
            review(ORIGINAL, row["review_id"], row["text"], float(row["rating"]))
            for row in islice(rated, reviews_each)
        ]
    store(database, reviews, max_words=60, min_reviews=3)
    drain(database)
    numbers = sa.func.generate_series(0, catalogue.products - 1).alias("number")
    number = numbers.column
    with database.write() as connection:
        # The copies need no foreign-key checks, which would take most of the time.
        connection.exec_driver_sql("SET LOCAL session_replication_role = replica")
        for name in ("products", "work", "reviews", "summaries", "key_points", "citations"):
            table = tables.metadata.tables[name]
            copies = sa.select(sa.func.concat("P", number), *list(table.c)[1:])
            # A product is published at once, but its reviews arrive among the others'.
            order = table.c.review_id if name == "reviews" else number
            copies = copies.join_from(table, numbers, sa.true()).order_by(order)
            copying = table.insert().from_select(table.c, copies)
            count = connection.execute(copying.execution_options(preserve_rowcount=True)).rowcount
            print(f"{count:,} {name}")
        connection.exec_driver_sql("ANALYZE")


@contextmanager
def revsum(*arguments: object, folder: Path, **settings: str) -> Iterator[subprocess.Popen[bytes]]:
    environment = os.environ | {f"REVSUM_{name.upper()}": value for name, value in settings.items()}
    command = [sys.executable, "-m", "revsum", *map(str, arguments)]
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        try:
            yield process
        finally:
            process.terminate()


def new_reviews(folder: Path, products: int) -> Path:
    path, batch = folder / "reviews.csv", secrets.token_hex(4)
    with path.open("w", encoding="utf-8", newline="") as stream:
        table = csv.DictWriter(stream, list(next(made_up_reviews(1))))
        table.writeheader()
        for number, row in enumerate(made_up_reviews(INGESTED_ROWS)):
            ids = {"product_id": f"P{number % products}", "review_id": f"{batch}-{number}"}
            table.writerow(row | ids)
    return path


def backlog(database: Database) -> int:
    """No worker runs, so this grows by one with each review stored."""
    with database.read() as connection:
        return connection.execute(sa.select(sa.func.sum(tables.work.c.backlog))).scalar_one()


def time_other_paths(address: str, token: str) -> None:
    with httpx2.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}) as client:
        for path in OTHER_PATHS:
            times = [client.get(path).raise_for_status().elapsed.total_seconds() for _ in range(9)]
            print(f"{path}, with no other load: median {1000 * statistics.median(times):.0f} ms")


async def read_until(
    end: float, catalogue: Catalogue, port: int, request: str
) -> list[tuple[bool, int, float]]:
    """Whether each answer was a 200, its size and its time. A full client would cost more CPU."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**20)
    answers = []
    with closing(writer):
        while (sent := time.perf_counter()) < end:
            writer.write(request.format(catalogue.any_product()).encode())
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            answers.append((head.split()[1] == b"200", len(body), time.perf_counter() - sent))
    return answers


async def time_reads(catalogue: Catalogue, port: int, token: str, seconds: int) -> None:
    for name, query in READS.items():
        request = (
            f"GET /v1/products/{{}}/summaries{query} HTTP/1.1\r\n"
            f"Host: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
        )
        before, started = backlog(catalogue.database), time.perf_counter()
        clients = [
            read_until(started + seconds, catalogue, port, request) for _ in range(CONNECTIONS)
        ]
        answers = [each for client in await asyncio.gather(*clients) for each in client]
        took, stored = time.perf_counter() - started, backlog(catalogue.database) - before
        are_ok, sizes, times = zip(*answers, strict=True)
        percentiles = statistics.quantiles([1000 * each for each in times], n=100)
        print(
            f"{name} ({statistics.mean(sizes) / 1000:.0f} kB): {sum(are_ok) / took:,.0f} a second, "
            f"{are_ok.count(False)} errors, median {percentiles[49]:.0f} ms, 99th percentile "
            f"{percentiles[98]:.0f} ms, beside {stored / took:,.0f} reviews stored a second"
        )


def measure(catalogue: Catalogue, url: str, processes: int, seconds: int, folder: Path) -> None:
    port, token = free_port(), secrets.token_hex(16)
    address = f"http://127.0.0.1:{port}"
    flags = ("--port", port, "--processes", processes)
    with revsum("serve", *flags, folder=folder, database_url=url, api_token=token):
        export = new_reviews(folder, catalogue.products)
        wait_until(lambda: listens(port), "the server listens")
        time_other_paths(address, token)
        before = backlog(catalogue.database)
        with revsum("ingest", export, folder=folder, database_url=url) as ingesting:
            # Ingest reads the whole file before it stores any of it.
            while ingesting.poll() is None and backlog(catalogue.database) == before:
                time.sleep(1)
            asyncio.run(time_reads(catalogue, port, token, seconds))
            if ingesting.poll() is not None:
                raise SystemExit("The ingest ended before the reads did. Use fewer --seconds.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--products", type=int, default=20_000)
    parser.add_argument("--reviews", type=int, default=50, help="of each product, from the demo's")
    parser.add_argument("--processes", type=int, default=2, help="of the server")
    parser.add_argument("--seconds", type=int, default=10, help="for each kind of read")
    parser.add_argument("--database-url", help="a scratch database, to fill once for several runs")
    given = parser.parse_args()
    with ExitStack() as stack:
        if not (url := given.database_url):
            postgres = Postgres(durable=True)
            stack.callback(postgres.remove)
            url = postgres.new_database()
        catalogue = Catalogue(stack.enter_context(closing(Database(url))), given.products)
        fill(catalogue, given.reviews)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        measure(catalogue, url, given.processes, given.seconds, folder)


if __name__ == "__main__":
    main()
