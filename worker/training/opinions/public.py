"""The public sets that the shipped reader learns from. Rows that are reported stay out."""

import ast
import csv
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from producer.fields.text import clean_text
from worker.evaluation import acos, dmaste
from worker.evaluation.spacing import typed
from worker.pipeline.models.roles import Mark
from worker.pipeline.values import Polarity, Span
from worker.training.opinions.examples import Example, labelled_examples, public_data

_FOOD_SENTENCES = 5
_POLARITIES = {"pos": Polarity.POSITIVE, "neg": Polarity.NEGATIVE, "neu": Polarity.NEUTRAL}
_ACOS_TOPICS = {
    "DISPLAY": "display",
    "BATTERY": "battery",
    "OS": "operating system",
    "CPU": "processor",
    "KEYBOARD": "keyboard",
    "PORTS": "ports",
    "MEMORY": "memory",
    "HARD_DISC": "storage",
    "POWER_SUPPLY": "charging",
    "SUPPORT": "customer service",
    "SHIPPING": "delivery",
    "SOFTWARE": "software",
    "COMPANY": "brand",
    "LAPTOP#GENERAL": "general",
    "LAPTOP#PRICE": "price",
}


def public_examples(data: Path) -> tuple[list[Example], list[Example]]:
    """Those whose labels include topics, and the rest, which have only their authors' labels."""
    with public_data():
        rough = [
            *_dmaste(data / "dmaste"),
            *_food(data / "more-opinions"),
            *_shoes(data / "more-opinions"),
            *_clothing(data / "more-opinions"),
        ]
        labelled = [*labelled_examples(public_reviews(data)), *_acos(data / "laptop-acos")]
    texts = {each.text for each in labelled}
    return labelled, [each for each in rough if each.text not in texts]


def public_reviews(data: Path) -> Iterator[tuple[str, int | None]]:
    """Every text that this project's labels may refer to, with its stars."""
    for example in (*_dmaste(data / "dmaste"), *_food(data / "more-opinions")):
        yield example.text, None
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


def _acos(folder: Path) -> Iterator[Example]:
    for sentence, labels in acos.rows(folder, "training"):
        example = _numbered(sentence.split(), [(e.target, e.opinion, e.polarity) for e in labels])
        names = (
            _ACOS_TOPICS.get(each.category) or _ACOS_TOPICS.get(each.entity) for each in labels
        )
        marks = [
            replace(mark, topics=(name,) if name else ())
            for mark, name in zip(example.marks, names, strict=True)
        ]
        yield replace(example, marks=marks)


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
