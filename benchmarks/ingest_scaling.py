"""Show that ten times the rows take ten times as long to ingest, in the same memory.

    python benchmarks/ingest_scaling.py [--rows 20000] [--format csv|jsonl|json]

Each size runs in a process of its own, on made-up reviews and a new SQLite database. Times are CPU
time, so other work on the machine matters little.
"""

import argparse
import csv
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from db.connection import Database
from db.schema import upgrade
from db.values import RecipeChoice
from producer.ingest import ingest_files
from producer.options import ReadOptions

SENTENCES = [
    "The battery lasts about two days, which is more than I need.",
    "Setting it up took ten minutes and no manual.",
    "It’s heavier than it looks in the pictures.",
    "The speaker crackles at anything above half volume.",
    'Support said it was "working as designed", so I sent it back.',
    "The screen is bright enough to read outdoors.",
    "I bought a second one for my mother.",
    "After a month the hinge began to creak.",
]
RARE_ENDINGS = ["<br />Good &amp; cheap.", "\n\nTrès pratique 👍"]


def made_up_reviews(count: int) -> Iterator[dict[str, object]]:
    """About 270 characters each, one in twenty with markup or other scripts, in no order."""
    chance = random.Random(0)
    for number in range(count):
        ending = chance.choice(RARE_ENDINGS) if number % 20 == 0 else ""
        yield {
            "product_id": f"P{chance.randrange(500)}",
            "review_id": f"R{number}",
            "rating": chance.randint(1, 5),
            "title": "A made-up review",
            "text": " ".join(chance.sample(SENTENCES, chance.randint(3, 8))) + ending,
            "created_at": f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T10:00:00Z",
        }


def write(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        if path.suffix == ".csv":
            table = csv.DictWriter(stream, list(next(made_up_reviews(1))))
            table.writeheader()
            table.writerows(made_up_reviews(count))
        elif path.suffix == ".jsonl":
            stream.writelines(f"{json.dumps(review)}\n" for review in made_up_reviews(count))
        else:
            for number, review in enumerate(made_up_reviews(count)):
                stream.write(f"{',' if number else '['}{json.dumps(review)}")
            stream.write("]")


def measure(count: int, suffix: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"reviews.{suffix}")
        write(path, count)
        database = Database(f"sqlite:///{folder}/revsum.db")
        upgrade(database)
        start = time.process_time()
        last_read = [start]

        def note_time(_rows: int) -> None:
            last_read[0] = time.process_time()

        report = ingest_files(
            database,
            [path],
            options=ReadOptions(),
            recipe=RecipeChoice(defaults={}),
            on_rows=note_time,
        )
        seconds = time.process_time() - start
        database.close()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    reading = report.read / (last_read[0] - start)
    return f"{report.added:>9,} {seconds:>11.2f} {reading:>13,.0f} {megabytes:>8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=20_000, help="the smaller size")
    parser.add_argument("--format", choices=["csv", "jsonl", "json"], default="csv")
    arguments = parser.parse_args()
    print(f"{'rows':>9} {'CPU seconds':>11} {'read a second':>13} {'peak MB':>8}")
    for count in (arguments.rows, arguments.rows * 10):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            print(process.submit(measure, count, arguments.format).result())


if __name__ == "__main__":
    main()
