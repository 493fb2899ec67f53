"""Laptop-ACOS: does a sentence get the right aspects, and the right polarity towards each?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from worker.evaluation.bench import Bench, Results, as_reviews
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.models.roles import Answer, Models, Role
from worker.pipeline.read.analysis import Analysis, analyse
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Polarity, Span

Labels = dict[tuple[int, str], set[Polarity]]
"""By sentence and class."""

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


def evaluate(folder: Path, bench: Bench) -> Results:
    sentences, gold = read(folder, tuning=bench.tuning)
    reviews, aspects = as_reviews(sentences), built_in_sets()["electronics"]
    workspace = bench.workspace(Role.EMBEDDING, Role.READER, Role.POLARITY, Role.SENTIMENT)
    unread = replace(workspace, models=cast(Models, _WithoutReader(workspace.models)))
    everything = {(index, name) for index in range(len(reviews)) for name in _GOLD_CLASSES.values()}
    return {
        "revsum": score(predictions(analyse(reviews, aspects, Safety(), workspace)), gold),
        "without the reader": score(predictions(analyse(reviews, aspects, Safety(), unread)), gold),
        "always answering": {"aspect F1": 2 * len(gold) / (len(gold) + len(everything))},
    }


def read(folder: Path, *, tuning: bool) -> tuple[list[str], Labels]:
    """Dev and every fifth line of train are for reporting, and the rest is for tuning."""
    train, dev = (
        (folder / f"laptop_quad_{split}.tsv").read_text("utf-8").splitlines()
        for split in ("train", "dev")
    )
    lines = [line for index, line in enumerate(train) if index % 5] if tuning else dev + train[::5]
    sentences, gold = [], defaultdict(set)
    for index, line in enumerate(lines):
        sentence, *labels = line.split("\t")
        sentences.append(sentence)
        for _, category, polarity, _ in map(str.split, labels):
            if name := _GOLD_CLASSES.get(category.partition("#")[0]):
                gold[index, name].add(_POLARITIES[polarity])
    return sentences, dict(gold)


def predictions(analyses: Sequence[Analysis]) -> Labels:
    found = defaultdict(set)
    for index, analysis in enumerate(analyses):
        for opinion in analysis.opinions:
            if name := _ASPECT_CLASSES.get(opinion.aspect or ""):
                found[index, name].add(opinion.polarity)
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


class _WithoutReader:
    """Takes every routed clause, whole, as an answer."""

    def __init__(self, models: Models) -> None:
        self._models = models

    def __getattr__(self, name: str) -> Any:
        return getattr(self._models, name)

    def fingerprint(self, role: Role) -> str:
        return "none" if role is Role.READER else self._models.fingerprint(role)

    def read(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        return [Answer(span=Span(0, len(each)), margin=0) for each in passages]
