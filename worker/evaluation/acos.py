"""Laptop-ACOS: does a sentence get the right aspects, and the right polarity towards each?"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from worker.evaluation.bench import Bench, Results, as_reviews
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES
from worker.pipeline.values import Opinion, Polarity

Labels = dict[tuple[int, str], set[Polarity]]
"""By sentence and class."""
Part = Literal["reporting", "tuning", "training"]

_GOLD_CLASSES = {
    "DISPLAY": "display",
    "BATTERY": "battery",
    "OS": "operating system",
    "CPU": "processor",
    "KEYBOARD": "keyboard",
    "PORTS": "ports",
    "MEMORY": "memory",
    "HARD_DISC": "memory",
    "MULTIMEDIA_DEVICES": "sound",
}
_ASPECT_CLASSES = {each: each for each in _GOLD_CLASSES.values()} | {
    "storage": "memory",
    "speaker": "sound",
    "camera": "sound",
}
_POLARITIES = {"0": Polarity.NEGATIVE, "1": Polarity.NEUTRAL, "2": Polarity.POSITIVE}


@dataclass(frozen=True, kw_only=True, slots=True)
class Label:
    entity: str
    polarity: Polarity


def evaluate(folder: Path, bench: Bench) -> Results:
    sentences, gold = read(folder, tuning=bench.tuning)
    workspace = bench.workspace(*READING_ROLES)
    opinions = find_opinions(as_reviews(sentences), Safety(), workspace).opinions
    found = predictions(assign(opinions, built_in_sets()["electronics"], workspace))
    everything = len(sentences) * len(set(_GOLD_CLASSES.values()))
    return {
        "revsum": score(found, gold),
        "always answering": {"aspect F1": 2 * len(gold) / (len(gold) + everything)},
    }


def rows(folder: Path, part: Part) -> list[tuple[str, list[Label]]]:
    """Of every five lines of train, the first is reported, with dev, and the last is for tuning."""
    train, dev = (
        (folder / f"laptop_quad_{split}.tsv").read_text("utf-8").splitlines()
        for split in ("train", "dev")
    )
    lines = {
        "reporting": dev + train[::5],
        "tuning": train[4::5],
        "training": train[1::5] + train[2::5] + train[3::5],
    }[part]
    cells = (line.split("\t") for line in lines)
    return [(sentence, list(map(_label, labels))) for sentence, *labels in cells]


def read(folder: Path, *, tuning: bool) -> tuple[list[str], Labels]:
    sentences, gold = [], defaultdict(set)
    for index, (sentence, labels) in enumerate(rows(folder, "tuning" if tuning else "reporting")):
        sentences.append(sentence)
        for label in labels:
            if name := _GOLD_CLASSES.get(label.entity):
                gold[index, name].add(label.polarity)
    return sentences, dict(gold)


def predictions(opinions: Iterable[Opinion]) -> Labels:
    found = defaultdict(set)
    for opinion in opinions:
        for aspect in opinion.aspects:
            if name := _ASPECT_CLASSES.get(aspect):
                found[int(opinion.review.review_id), name].add(opinion.polarity)
    return dict(found)


def score(found: Labels, gold: Labels) -> dict[str, float]:
    right = found.keys() & gold.keys()
    polar = [key for key in right if gold[key] in ({Polarity.POSITIVE}, {Polarity.NEGATIVE})]
    return {
        "aspect F1": 2 * len(right) / max(len(found) + len(gold), 1),
        "precision": len(right) / max(len(found), 1),
        "recall": len(right) / max(len(gold), 1),
        "polarity accuracy": sum(found[key] == gold[key] for key in polar) / max(len(polar), 1),
    }


def _label(cell: str) -> Label:
    _, category, polarity, _ = cell.split()
    return Label(entity=category.partition("#")[0], polarity=_POLARITIES[polarity])
