"""The public sets that the shipped reader learns from. Rows that are reported stay out."""

import ast
import csv
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from producer.fields.text import clean_text
from worker.evaluation import acos, dmaste
from worker.evaluation.spacing import typed
from worker.pipeline.models.roles import Mark
from worker.pipeline.values import Polarity, Span
from worker.training.opinions.examples import Example, labelled_examples, public_data

_FOOD_SENTENCES = 5
_POLARITIES = {"pos": Polarity.POSITIVE, "neg": Polarity.NEGATIVE, "neu": Polarity.NEUTRAL}


@dataclass(frozen=True, kw_only=True, slots=True)
class PublicExamples:
    labelled: Sequence[Example]
    """With this project's labels, which give whole statements and their topics."""
    dmaste: Sequence[Example]
    """With their authors' labels. Half of them are among `labelled` too."""
    others: Sequence[Example]
    """With their authors' labels."""


def public_examples(data: Path) -> PublicExamples:
    more = data / "more-opinions"
    with public_data():
        return PublicExamples(
            dmaste=list(_dmaste(data / "dmaste")),
            others=[*_food(more), *_shoes(more), *_clothing(more)],
            labelled=labelled_examples(public_reviews(data)),
        )


def public_reviews(data: Path) -> Iterator[tuple[str, int | None]]:
    """Every text that this project's labels may refer to, with its stars."""
    more = data / "more-opinions"
    for example in (*_dmaste(data / "dmaste"), *_food(more), *_shoes(more)):
        yield example.text, None
    for sentence, _ in acos.rows(data / "laptop-acos", "training"):
        yield sentence, None
    for path in sorted((data / "computers").iterdir()):
        for row in map(json.loads, _unzipped(path).splitlines()):
            yield clean_text(row.get("review") or ""), int(row["rating"])
    for row in csv.DictReader(_unzipped(data / "clothing/reviews.csv.gz").splitlines(True)):
        yield clean_text(row["Review Text"]), int(row["Rating"])
    with (data / "subjqa/train.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield clean_text(row["review"].removesuffix(" ANSWERNOTFOUND")), None


def _dmaste(folder: Path) -> Iterator[Example]:
    for domain in dmaste.TRAINED_ON:
        for review in dmaste.read(folder / f"{domain}-train.txt"):
            yield Example(text=review.text, marks=review.marks, is_rough=True)


def _food(folder: Path) -> Iterator[Example]:
    """The file has a sentence a line, in order, and does not show where a review ends."""
    lines = [each for each in _unzipped(folder / "oats-food.txt.gz").split("\n") if "####" in each]
    for first in range(0, len(lines), _FOOD_SENTENCES):
        yield _quoted(lines[first : first + _FOOD_SENTENCES])


def _shoes(folder: Path) -> Iterator[Example]:
    return (_quoted([line]) for line in _unzipped(folder / "shoes.txt.gz").splitlines())


def _quoted(lines: Sequence[str]) -> Example:
    """Lines whose labels repeat the words. With none, the whole line holds the opinion."""
    text, marks = "", []
    for line in lines:
        words, labels = line.split("####")
        start, text = len(text), f"{text} {typed(words.split())[0]}".lstrip()
        for target, _, polarity, opinion, *_ in ast.literal_eval(labels):
            span, named = (_find(each, text, start) for each in (opinion, target))
            marks.append(
                Mark(
                    span=span or Span(start, len(text)),
                    targets=(named,) if named else (),
                    polarity=_POLARITIES.get(polarity[:3], Polarity.NEUTRAL),
                )
            )
    return Example(text=text, marks=marks, is_rough=True)


def _find(words: str, text: str, start: int) -> Span | None:
    wanted = typed(words.split())[0]
    at = text.find(wanted, start)
    return Span(at, at + len(wanted)) if at >= 0 else None


def _clothing(folder: Path) -> Iterator[Example]:
    for row in json.loads(_unzipped(folder / "memd-clothing.json.gz")):
        labels = [
            (
                (each["aspect"]["from"], each["aspect"]["to"]),
                (each["opinion"]["from"], each["opinion"]["to"]),
                _POLARITIES[each["sentiment"].lower()],
            )
            for each in row["quadruples"]
        ]
        yield _numbered(row["raw_words"].split(), labels)


def _numbered(
    words: Sequence[str], labels: Sequence[tuple[tuple[int, int], tuple[int, int], Polarity]]
) -> Example:
    """A sentence whose labels count words. With none, all of it holds the opinion."""
    text, spans = typed(words)

    def place(first: int, end: int) -> Span | None:
        return Span(spans[first].start, spans[end - 1].end) if 0 <= first < end else None

    marks = [
        Mark(
            span=place(*opinion) or Span(0, len(text)),
            targets=(named,) if (named := place(*target)) else (),
            polarity=polarity,
        )
        for target, opinion, polarity in labels
    ]
    return Example(text=text, marks=marks, is_rough=True)


def _unzipped(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()
