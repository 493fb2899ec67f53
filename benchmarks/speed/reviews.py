"""The reviews that are timed, as native records."""

import csv
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

Records = list[dict[str, str]]

_UPDATES = 24


def ipad(data: Path) -> Records:
    with (data / "paper" / "b0013frnkg.json").open(encoding="utf-8") as file:
        return _distinct(file)


def computers(data: Path) -> Records:
    """All of them, as one product, in a seeded order."""
    lines = []
    for path in sorted((data / "computers").glob("*.json.gz")):
        lines += gzip.decompress(path.read_bytes()).splitlines()
    records = _distinct(lines)
    return random.Random(0).sample(records, len(records))


def clothing_products(path: Path) -> list[Records]:
    """The smallest first."""
    products = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream):
            products[row["Clothing ID"]].append(
                {
                    "product_id": row["Clothing ID"],
                    "review_id": row[""],
                    "rating": row["Rating"],
                    "text": row["Review Text"],
                }
            )
    return sorted(products.values(), key=len)


def clothing(data: Path, every: int) -> Records:
    """Taken in order of size, so that a sample has the whole catalogue's mix."""
    products = clothing_products(data / "clothing" / "reviews.csv.gz")
    return [record for each in products[every // 2 :: every] for record in each]


def as_one_product(records: Records) -> Records:
    return [{**each, "product_id": "one"} for each in records]


def updates(data: Path) -> Records:
    """The last of `computers`, which no timed product holds, as new reviews."""
    return [{**e, "review_id": f"new-{e['review_id']}"} for e in computers(data)[-_UPDATES:]]


def _distinct(lines: Iterable[str | bytes]) -> Records:
    rows = dict.fromkeys((row["review"], row["rating"]) for row in map(json.loads, lines))
    return [_record(str(number), text, str(rating)) for number, (text, rating) in enumerate(rows)]


def _record(review_id: str, text: str, rating: str) -> dict[str, str]:
    return {"product_id": "one", "review_id": review_id, "text": text, "rating": rating}
