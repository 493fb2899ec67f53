"""Two Celery workers with the real models, while one is killed and Redis is restarted.

    python -m benchmarks.service_faults FILE [--products 200] [--profile fast]

FILE is the Women's E-Commerce Clothing Reviews CSV, gzipped. The run takes its smallest products
of three reviews or more. A quarter of them arrive only when the surviving worker is idle, so it
must be consuming from the restarted Redis to finish them.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from benchmarks.speed.reviews import Records, clothing_products
from db.connection import Database
from revsum import Revsum, Status, Treatment
from tests.support.catalogue import rows
from tests.support.servers import Postgres, Redis

_PATIENCE_SECONDS = 3600


def smallest_products(path: Path, count: int) -> list[Records]:
    return [each for each in clothing_products(path) if len(each) >= 3][:count]


def start_worker(stack: ExitStack, database_url: str, broker_url: str) -> subprocess.Popen[bytes]:
    flags = ["--database-url", database_url, "--broker-url", broker_url]
    worker = subprocess.Popen(
        [sys.executable, "-m", "revsum", "worker", *flags],
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        start_new_session=True,
    )
    stack.callback(kill, worker)
    return worker


def kill(worker: subprocess.Popen[bytes]) -> None:
    if worker.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()


def drill(stack: ExitStack, products: list[Records], profile: str) -> None:
    postgres = Postgres(durable=True)
    stack.callback(postgres.remove)
    redis = Redis()
    stack.callback(redis.stop)
    url = postgres.new_database()
    service = stack.enter_context(Revsum(url, broker_url=redis.url))
    service.upgrade_database()
    started, quarter = time.monotonic(), len(products) // 4

    def ingest(chosen: list[Records]) -> None:
        records = [record for each in chosen for record in each]
        service.ingest_records(records, treatment=Treatment(profile=profile, aspects="clothing"))

    def when(condition: Callable[[Status], bool], event: str) -> None:
        while not condition(status := service.status()):
            if status.failed or time.monotonic() - started > _PATIENCE_SECONDS:
                raise SystemExit(f"Not finished: {status}")
            time.sleep(0.5)
        print(f"{time.monotonic() - started:4.0f} s, {status.current} current: {event}")

    ingest(products[quarter:])
    doomed, _ = (start_worker(stack, url, redis.url) for _ in range(2))
    when(lambda status: status.current >= quarter and status.running == 2, "killing a worker")
    kill(doomed)
    when(lambda status: status.current >= 2 * quarter, "restarting Redis")
    redis.stop()
    redis.start()
    when(lambda status: status.current == len(products) - quarter, "ingesting the rest")
    ingest(products[:quarter])
    when(lambda status: status.current == len(products), "finished")

    with closing(Database(url)) as database:
        print("attempts:", dict(Counter(row.outcome for row in rows(database, "attempts"))))
        written = sum(row.text is not None for row in rows(database, "summaries"))
        print(f"{len(rows(database, 'reviews')):,} reviews, {written:,} summaries with text")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--products", type=int, default=200)
    parser.add_argument("--profile", default="fast")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        drill(stack, smallest_products(arguments.file, arguments.products), arguments.profile)


if __name__ == "__main__":
    main()
