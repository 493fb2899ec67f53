"""Summary reads over HTTP from Postgres with many products, while an ingest runs flat out.

    python -m benchmarks.http_reads [--products 100000] [--processes 2] [--database-url URL]

It needs wrk. With no URL it starts a throwaway Postgres with its default settings, fsync included.
An empty database is first filled as in `queue_scale`. Each request is for a random product, sends
a token and no ETag. The ingest adds reviews to the same products for as long as the reads last.
"""

import argparse
import csv
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx2
import sqlalchemy as sa

from benchmarks.ingest_scaling import made_up_reviews
from benchmarks.queue_scale import Catalogue, ingest, publish_everywhere
from db import tables
from db.connection import Database
from db.schema import upgrade
from tests.support.servers import Postgres, free_port, listens, wait_until

CONNECTIONS = 16
INGESTED_ROWS = 250_000
READS = {"the overall summary": "?aspect=overall&rating=0", "all of a product's summaries": ""}
OTHER_PATHS = ("/metrics", "/", "/v1/products", "/v1/products?search=nothing", "/operations")
SCRIPT = """
function request()
  return wrk.format(nil, "/v1/products/P" .. math.random(0, %d) .. "/summaries%s")
end
function done(run, latency)
  local e = run.errors
  print(string.format("[%%f, %%d, %%d, %%f, %%f]", run.duration / 1e6, run.requests,
    e.connect + e.read + e.write + e.status + e.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
"""


def fill(catalogue: Catalogue, url: str) -> None:
    upgrade(catalogue.database)
    with catalogue.database.read() as connection:
        if connection.scalar(sa.select(sa.exists().select_from(tables.summaries))):
            return
    ingest(url, catalogue.products)
    publish_everywhere(catalogue)
    with catalogue.database.write() as connection:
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


def time_reads(catalogue: Catalogue, address: str, token: str, seconds: int, folder: Path) -> None:
    script = folder / "reads.lua"
    for name, query in READS.items():
        script.write_text(SCRIPT % (catalogue.products - 1, query))
        flags = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}", f"-HAuthorization: Bearer {token}"]
        before = backlog(catalogue.database)
        printed = subprocess.check_output(["wrk", *flags, "-s", script, address], text=True)
        stored = backlog(catalogue.database) - before
        took, requests, errors, median, p99 = json.loads(printed.splitlines()[-1])
        print(
            f"{name}: {requests / took:,.0f} a second, {errors} errors, median {median:.0f} ms, "
            f"99th percentile {p99:.0f} ms, beside {stored / took:,.0f} reviews stored a second"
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
            time_reads(catalogue, address, token, seconds, folder)
            if ingesting.poll() is not None:
                raise SystemExit("The ingest ended before the reads did. Use fewer --seconds.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--products", type=int, default=100_000)
    parser.add_argument("--processes", type=int, default=2, help="of the server")
    parser.add_argument("--seconds", type=int, default=20, help="for each kind of read")
    parser.add_argument("--database-url", help="a scratch database, to fill once for several runs")
    given = parser.parse_args()
    if not shutil.which("wrk"):
        raise SystemExit("wrk is not installed (Debian: wrk).")
    with ExitStack() as stack:
        if not (url := given.database_url):
            postgres = Postgres(durable=True)
            stack.callback(postgres.remove)
            url = postgres.new_database()
        catalogue = Catalogue(stack.enter_context(closing(Database(url))), given.products)
        fill(catalogue, url)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        measure(catalogue, url, given.processes, given.seconds, folder)


if __name__ == "__main__":
    main()
