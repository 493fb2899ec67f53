"""DMASTE: which sentences of whole reviews praise, and which complain?"""

import ast
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from worker.evaluation.bench import Bench, Results, as_reviews
from worker.evaluation.spacing import typed
from worker.pipeline.models.roles import Mark, Role
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.values import Polarity, Span

TRAINED_ON = ("electronics", "home", "beauty", "fashion")
_TUNED_ON = (*TRAINED_ON, "book")
_REPORTED = ("grocery", "pet", "toy")
_POLARITIES = {"POS": Polarity.POSITIVE, "NEG": Polarity.NEGATIVE, "NEU": Polarity.NEUTRAL}
_SIDES = {"praise": Polarity.POSITIVE, "complaint": Polarity.NEGATIVE}
_STOPS = (".", "!", "?")


@dataclass(frozen=True, kw_only=True, slots=True)
class Labelled:
    text: str
    sentence_starts: Sequence[int]
    marks: Sequence[Mark]
    """A span here is only the words that pass judgement."""


def evaluate(folder: Path, bench: Bench) -> Results:
    workspace = bench.workspace(Role.OPINIONS)
    pairs = {}
    for domain in _TUNED_ON if bench.tuning else _REPORTED:
        gold = read(folder / f"{domain}-dev.txt")
        readings = read_reviews(as_reviews([each.text for each in gold]), workspace)
        pairs[domain] = list(zip(gold, (each.marks for each in readings), strict=True))
    every = [pair for its in pairs.values() for pair in its]
    return {name: score(its) for name, its in {"revsum": every, **pairs}.items()}


def read(file: Path) -> list[Labelled]:
    reviews = []
    for line in file.read_text("utf-8").splitlines():
        said, triples, *_ = line.split("####")
        words = said.split()
        text, spans = typed(words)
        marks = [
            Mark(
                span=Span(spans[opinion[0]].start, spans[opinion[-1]].end),
                targets=(Span(spans[target[0]].start, spans[target[-1]].end),) * (target[0] >= 0),
                polarity=_POLARITIES[polarity],
            )
            for target, opinion, polarity in ast.literal_eval(triples)
        ]
        starts = [
            span.start
            for before, word, span in zip([".", *words], words, spans, strict=False)
            if before in _STOPS and not (span.start and (word in _STOPS or word[0].isdigit()))
        ]
        reviews.append(Labelled(text=text, sentence_starts=starts, marks=marks))
    return reviews


def score(pairs: Sequence[tuple[Labelled, Sequence[Mark]]]) -> dict[str, float]:
    """A labelled opinion is in the sentence of its start, and a found one in that of its middle."""
    measures = {}
    for name, side in _SIDES.items():
        gold, found = set(), set()
        for index, (review, marks) in enumerate(pairs):
            starts = review.sentence_starts
            gold |= {
                (index, bisect_right(starts, each.span.start))
                for each in review.marks
                if each.polarity is side
            }
            found |= {
                (index, bisect_right(starts, sum(each.span) // 2))
                for each in marks
                if each.polarity is side
            }
        right = len(gold & found)
        measures[f"{name} F1"] = 2 * right / max(len(gold) + len(found), 1)
        measures[f"{name} precision"] = right / max(len(found), 1)
        measures[f"{name} recall"] = right / max(len(gold), 1)
    return measures
