"""Groups of opinions with the points that they make: a shop's own, and model-labelled ones."""

import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from worker.pipeline.values import Polarity
from worker.training.json_lines import read_lines
from worker.training.opinions.examples import texts_by_digest
from worker.training.opinions.public import public_reviews

_KEPT = Path(__file__).parent / "examples"
_PLACE = re.compile(r"([0-9a-f]{12}):(\d+)-(\d+)")
_OWN_REPEATS = 4
_LEAST_REHEARSED, _MOST_REHEARSED = 30, 250

Matter = list[list[str]]
"""Its stances, each with its clauses. Those of one stance overlap, and those of two clash."""


class Example(BaseModel):
    model_config = ConfigDict(extra="forbid")

    polarity: Literal[Polarity.POSITIVE, Polarity.NEGATIVE]
    opinions: list[str] = Field(min_length=1)
    points: dict[str, list[NonNegativeInt]] = Field(min_length=1)
    """Each clause, with the places of all the opinions that make it."""
    pointless: list[NonNegativeInt] = []
    """The places of those from which no clause can be written."""
    shown: NonNegativeInt = 0
    """If it is one of the pipeline's own clusters, how many of its first opinions the writer saw.
    The first point is then the answer."""

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        if not all(clause.strip() and places for clause, places in self.points.items()):
            raise ValueError("each point needs a clause, and an opinion that makes it")
        if max(*self.pointless, *map(max, self.points.values()), 0) >= len(self.opinions):
            raise ValueError(f"the opinions are numbered from 0 to {len(self.opinions) - 1}")
        return self


def public_examples(data: Path) -> list[Example]:
    """The repository gives a real opinion as a review's digest and offsets: `DIGEST:START-END`."""
    names = ("made-up", "real", "clusters")
    examples = [each for name in names for each in _read(_KEPT / f"{name}.jsonl")]
    places = {text: at for e in examples for text in e.opinions if (at := _PLACE.fullmatch(text))}
    reviews = texts_by_digest({each[1] for each in places.values()}, public_reviews(data))
    words = {text: reviews[at[1]][0][int(at[2]) : int(at[3])] for text, at in places.items()}
    for example in examples:
        example.opinions = [words.get(each, each) for each in example.opinions]
    return examples


def own_examples(files: Sequence[Path], seed: int) -> list[Example]:
    """A shop's own are mixed with made-up ones, so that the rest is not forgotten."""
    own = [each for file in files for each in _read(file)] * _OWN_REPEATS
    made_up = _read(_KEPT / "made-up.jsonl")
    count = min(max(len(own), _LEAST_REHEARSED), _MOST_REHEARSED)
    return [*own, *random.Random(seed).sample(made_up, count)]


def grades() -> dict[str, int]:
    """For each clause, 0 if it is unfit to publish, 1 if it tells a shopper little, or else 2."""
    rows = (line.split("\t") for line in (_KEPT / "grades.tsv").read_text("utf-8").splitlines())
    return {clause: int(grade) for grade, clause in rows}


def matters() -> list[list[Matter]]:
    """Those of each of some products."""
    return read_lines(_KEPT / "matters.jsonl", json.loads)


def _read(path: Path) -> list[Example]:
    return read_lines(path, Example.model_validate_json)
