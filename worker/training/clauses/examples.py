"""A few opinions with the clause that they share: a shop's own, and model-labelled ones."""

import csv
import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from worker.pipeline.values import Polarity
from worker.training.json_lines import read_lines
from worker.training.opinions.examples import texts_by_digest
from worker.training.opinions.public import public_reviews

_KEPT = Path(__file__).parent / "examples"
_OWN_REPEATS = 4
_LEAST_REHEARSED = 100
_REHEARSED = 150


class Example(BaseModel):
    polarity: Literal[Polarity.POSITIVE, Polarity.NEGATIVE]
    opinions: list[str] = Field(min_length=1)
    clause: str | None = Field(min_length=1)
    """None if they share no point."""


def public_rounds(data: Path, seed: int) -> tuple[list[Example], list[Example]]:
    """First, opinions that are marked rightly. Then the reader's own, with its mistakes."""
    made_up, reviews = _read(_KEPT / "made-up.jsonl"), _reviews(data)
    marked = [*made_up, *_real("real.tsv", reviews)]
    rehearsed = random.Random(seed).sample(marked, _REHEARSED)
    return marked, [*_real("real-as-read.tsv", reviews), *rehearsed]


def own_round(files: Sequence[Path], seed: int) -> list[Example]:
    """A shop's own are mixed with made-up ones, so that the rest is not forgotten."""
    own = [each for file in files for each in _read(file)] * _OWN_REPEATS
    made_up = _read(_KEPT / "made-up.jsonl")
    count = min(max(len(own), _LEAST_REHEARSED), len(made_up))
    return [*own, *random.Random(seed).sample(made_up, count)]


def _read(path: Path) -> list[Example]:
    return read_lines(path, Example.model_validate_json)


def _rows(name: str) -> list[dict[str, str]]:
    """Each opinion is given as a review's digest and offsets: `DIGEST:START-END`."""
    with (_KEPT / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def _reviews(data: Path) -> dict[str, str]:
    rows = (row for path in _KEPT.glob("*.tsv") for row in _rows(path.name))
    wanted = {each.partition(":")[0] for row in rows for each in row["opinions"].split()}
    return {key: text for key, (text, _) in texts_by_digest(wanted, public_reviews(data)).items()}


def _real(name: str, reviews: Mapping[str, str]) -> list[Example]:
    def words(place: str) -> str:
        key, start, end = re.split("[:-]", place)
        return reviews[key][int(start) : int(end)]

    return [
        Example(
            polarity=row["polarity"],
            opinions=list(map(words, row["opinions"].split())),
            clause=row["clause"] or None,
        )
        for row in _rows(name)
    ]
