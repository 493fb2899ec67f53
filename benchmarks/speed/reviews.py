"""The reviews that are timed, as native records."""

import csv
import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path

Records = list[dict[str, str]]


def ipad(data: Path) -> Records:
    with (data / "paper" / "b0013frnkg.json").open(encoding="utf-8") as file:
        return _distinct(file)


def computers(data: Path, count: int, *, shortest: bool) -> Records:
    """A seeded draw from all of them, or the shortest in a seeded order."""
    lines = []
    for path in sorted((data / "computers").glob("*.json.gz")):
        lines += gzip.decompress(path.read_bytes()).splitlines()
    records = sorted(_distinct(lines), key=lambda each: len(each["text"]))
    return random.Random(0).sample(records[:count] if shortest else records, count)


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


def updates() -> Records:
    """Twenty made-up reviews, each on two of the paper's aspects."""
    firsts = (
        ("5", "The battery lasts through a whole weekend of reading"),
        ("4", "The screen is sharp enough for small print"),
        ("3", "The speaker is tinny at full volume"),
        ("2", "The battery drains far too fast in standby"),
        ("1", "The screen flickers badly every few minutes"),
    )
    seconds = (
        "the wifi keeps dropping upstairs",
        "the camera takes decent pictures",
        "the processor feels quick in games",
        "the memory fills up too soon",
    )
    return [
        _record(f"new-{number}", f"{first}, and {second}.", rating)
        for number, ((rating, first), second) in enumerate(product(firsts, seconds))
    ]


def _distinct(lines: Iterable[str | bytes]) -> Records:
    rows = dict.fromkeys((row["review"], row["rating"]) for row in map(json.loads, lines))
    return [_record(str(number), text, str(rating)) for number, (text, rating) in enumerate(rows)]


def _record(review_id: str, text: str, rating: str) -> dict[str, str]:
    return {"product_id": "one", "review_id": review_id, "text": text, "rating": rating}
