"""A few opinions with the clause that they share: a shop's own, and model-labelled ones."""

import csv
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from worker.pipeline.values import Polarity, Span
from worker.training.json_lines import read_lines
from worker.training.opinions.examples import texts_by_digest
from worker.training.opinions.public import public_reviews

_KEPT = Path(__file__).parent / "examples"
_OWN_REPEATS = 4
_LEAST_REHEARSED = 100


class Example(BaseModel):
    polarity: Literal[Polarity.POSITIVE, Polarity.NEGATIVE]
    opinions: list[str] = Field(min_length=1)
    clause: str | None = Field(min_length=1)
    """None if they share no point."""


def gather_examples(files: Sequence[Path], data: Path | None, seed: int) -> list[Example]:
    """A shop's own are mixed with made-up ones, so that the rest is not forgotten."""
    own = [each for file in files for each in _read(file)] * _OWN_REPEATS
    made_up = _read(_KEPT / "made-up.jsonl")
    if data:
        return [*own, *made_up, *_real(data)]
    count = min(max(len(own), _LEAST_REHEARSED), len(made_up))
    return [*own, *random.Random(seed).sample(made_up, count)]


def _read(path: Path) -> list[Example]:
    return read_lines(path, Example.model_validate_json)


def _real(data: Path) -> list[Example]:
    """Each opinion is given as a review's digest and offsets: `DIGEST:START-END`."""
    with (_KEPT / "real.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    places = [[each.split(":") for each in row["opinions"].split()] for row in rows]
    reviews = texts_by_digest({key for its in places for key, _ in its}, public_reviews(data))
    return [
        Example(
            polarity=row["polarity"],
            opinions=[Span(*map(int, at.split("-"))).of(reviews[key][0]) for key, at in its],
            clause=row["clause"] or None,
        )
        for row, its in zip(rows, places, strict=True)
    ]
