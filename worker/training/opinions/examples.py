"""Reviews with their opinions marked: a shop's own, and the model-labelled ones kept here."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from worker.pipeline.aspects.sets import Phrase
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.roles import Mark
from worker.pipeline.values import Polarity, Review, Span
from worker.training.json_lines import read_lines

_KEPT = Path(__file__).parent / "examples"
_UNKNOWN = -1.0
_WHICH_FILES = "docs/training.md lists the files that it needs."


@dataclass(frozen=True, kw_only=True, slots=True)
class Example:
    text: str
    stars: int | None = None
    marks: Sequence[Mark]
    """No topics, or a negative clarity, means that the labels do not say."""
    is_foreign: bool = False
    is_rough: bool = False
    """Its labels give only the words that pass judgement, and not where a statement ends."""


class _Opinion(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1)
    polarity: Polarity
    targets: list[str] = []
    topics: list[Phrase] = []
    hazard: bool = False
    clarity: Literal[0, 1, 2] | None = None


class _Line(BaseModel):
    text: str = Field(min_length=1)
    rating: float | None = Field(default=None, ge=1, le=5)
    opinions: list[_Opinion]
    foreign: bool = False

    def example(self) -> Example:
        marks, end = [], 0
        for opinion in self.opinions:
            span = _place(opinion.text, self.text, Span(end, len(self.text)))
            marks.append(
                Mark(
                    span=span,
                    polarity=opinion.polarity,
                    targets=tuple(_place(each, self.text, span) for each in opinion.targets),
                    topics=tuple(opinion.topics),
                    clarity=_UNKNOWN if opinion.clarity is None else opinion.clarity / 2,
                    is_hazard=opinion.hazard,
                )
            )
            end = span.end
        stars = Review(review_id="", text="", rating=self.rating).stars
        return Example(text=self.text, stars=stars, marks=marks, is_foreign=self.foreign)


def read_examples(path: Path) -> list[Example]:
    return read_lines(path, lambda line: _Line.model_validate_json(line).example())


def made_up_examples() -> list[Example]:
    return [each for path in sorted(_KEPT.glob("made-up/*.jsonl")) for each in read_examples(path)]


def labelled_examples(reviews: Iterable[tuple[str, int | None]]) -> list[Example]:
    """The repository has only a digest of each real review, so `reviews` brings the words."""
    marks: dict[str, list[Mark]] = defaultdict(list)
    for path in sorted(_KEPT.glob("real/*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t", restval=""):
                marks[row["review"]] += [_mark(row)] if row["span"] else []
    found = texts_by_digest(marks, reviews)
    return [Example(text=found[key][0], stars=found[key][1], marks=marks[key]) for key in marks]


def texts_by_digest(
    wanted: Collection[str], reviews: Iterable[tuple[str, int | None]]
) -> dict[str, tuple[str, int | None]]:
    with public_data():
        found = {key: pair for pair in reviews if (key := text_digest(pair[0])) in wanted}
    if len(found) < len(wanted):
        raise RecipeError(
            f"The data lacks {len(wanted) - len(found):,} of the {len(wanted):,} labelled "
            f"reviews. {_WHICH_FILES}"
        )
    return found


@contextmanager
def public_data() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecipeError(
            f"Cannot read {error.filename}: {error.strerror}. {_WHICH_FILES}"
        ) from None


def text_digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def _mark(row: dict[str, str]) -> Mark:
    span, *targets = (
        Span(*map(int, each.split("-"))) for each in (row["span"], *row["targets"].split())
    )
    return Mark(
        span=span,
        polarity=Polarity(row["polarity"]),
        targets=tuple(targets),
        topics=tuple(filter(None, row["topics"].split(","))),
        clarity=int(row["clarity"]) / 2,
        is_hazard=bool(row["hazard"]),
    )


def _place(words: str, text: str, within: Span) -> Span:
    if (start := text.find(words, *within)) < 0 or not words.strip():
        raise ValueError(
            f"{words[:40]!r} is not in the text, or not in its place. Copy each opinion exactly, "
            "in the order of the text, and each target from its opinion"
        )
    return Span(start, start + len(words))
