"""What the network should say of each word of an example, and the loss where it does not."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from worker.pipeline.models.opinions import scores as column
from worker.pipeline.models.opinions.card import OTHER
from worker.pipeline.models.opinions.tokens import Window, Windower, split_words
from worker.pipeline.models.roles import Mark
from worker.pipeline.values import Span
from worker.training.opinions.examples import Example

_SILENT = -100
"""The labels do not say. torch leaves this value out of a loss."""
_KINDS = {polarity: kind for kind, polarity in column.POLARITIES.items()}
_STOPS = frozenset(".!?")
_PAUSES = _STOPS | {",", ";", "(", ")", "but", "however", "although", "though"}
_SMOOTHING = 0.02
# Each is per word, and an opinion's own losses count as this many words.
_CUT_WEIGHT, _TARGET_WEIGHT, _TOPIC_WEIGHT, _HAZARD_WEIGHT, _CLARITY_WEIGHT = 2, 0.7, 3, 8, 3


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Lesson:
    windows: Sequence[Window]
    stars: int | None
    words: NDArray[np.int64]
    """For each word: its kind, whether a stretch starts at it, and whether it is a target."""
    opinions: Sequence[tuple[slice, Mark]]

    @property
    def length(self) -> int:
        return max(len(each.pieces) for each in self.windows)


def lesson_of(example: Example, windower: Windower) -> Lesson:
    words = split_words(example.text)
    starts = [word.start for word in words]

    def among(span: Span) -> slice:
        return slice(bisect_left(starts, span.start), bisect_left(starts, span.end))

    labels = np.full((len(words), 3), _SILENT)
    kinds, cuts, targets = labels.T
    kinds[:] = column.FOREIGN if example.is_foreign else column.NOTHING
    said = [word.of(example.text).lower() for word in words]
    opinions = [(among(mark.span), mark) for mark in example.marks]
    opinions = [(place, mark) for place, mark in opinions if place.start < place.stop]
    if example.is_rough:
        opinions = _rough_kinds(kinds, opinions, said)
    for place, mark in opinions:
        targets[place] = 0
        if not example.is_rough:
            kinds[place], cuts[place] = _KINDS[mark.polarity], 0
            cuts[place.start] = cuts[place.stop : place.stop + 1] = 1
    for target in (each for _, mark in opinions for each in mark.targets):
        targets[among(target)] = 1
    return Lesson(
        windows=windower.windows(example.text, words),
        stars=example.stars,
        words=labels,
        opinions=[] if example.is_rough else opinions,
    )


def _rough_kinds(
    kinds: NDArray[np.int64], opinions: Sequence[tuple[slice, Mark]], said: Sequence[str]
) -> list[tuple[slice, Mark]]:
    """An opinion reaches to the nearest pause. Of the rest of its sentence, nothing is known."""

    def widened(place: slice, edges: frozenset[str]) -> slice:
        start, stop = place.start, place.stop
        while start and said[start - 1] not in edges:
            start -= 1
        while stop < len(said) and said[stop] not in edges:
            stop += 1
        return slice(start, stop)

    clauses = [(widened(place, _PAUSES), mark) for place, mark in opinions]
    for place, _ in opinions:
        kinds[widened(place, _STOPS)] = _SILENT
    for place, mark in (*clauses, *opinions):
        kinds[place] = _KINDS[mark.polarity]
    return clauses


def loss_of(
    scores: torch.Tensor, lessons: Sequence[Lesson], topics: Mapping[str, int]
) -> torch.Tensor:
    """Summed over the words, whose `scores` are in the lessons' order."""
    labels = torch.from_numpy(np.concatenate([each.words for each in lessons])).to(scores.device)
    kinds, cuts, targets = labels.T
    loss = (
        cross_entropy(scores[:, column.KINDS], kinds, reduction="sum", label_smoothing=_SMOOTHING)
        + _CUT_WEIGHT * _yes_or_no(scores[:, column.CUT], cuts)
        + _TARGET_WEIGHT * _yes_or_no(scores[:, column.TARGET], targets)
    )
    marks = [mark for each in lessons for _, mark in each.opinions]
    if not marks:
        return loss
    pooling, shares = torch.zeros(len(marks), len(scores)), torch.zeros(len(marks), len(topics))
    row = offset = 0
    for lesson in lessons:
        for place, mark in lesson.opinions:
            pooling[row, offset + place.start : offset + place.stop] = 1 / (
                place.stop - place.start
            )
            for topic in mark.topics:
                shares[row, topics.get(topic, topics[OTHER])] += 1 / len(mark.topics)
            row += 1
        offset += len(lesson.words)
    means = pooling.to(scores.device) @ scores
    hazards, clarities = scores.new_tensor([(each.is_hazard, each.clarity) for each in marks]).T
    return (
        loss
        + _TOPIC_WEIGHT
        * cross_entropy(means[:, column.FIRST_TOPIC :], shares.to(scores.device), reduction="sum")
        + _HAZARD_WEIGHT * _yes_or_no(means[:, column.HAZARD], hazards)
        + _CLARITY_WEIGHT * _yes_or_no(means[:, column.CLARITY], clarities)
    )


def _yes_or_no(odds: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    known = wanted >= 0
    return binary_cross_entropy_with_logits(odds[known], wanted[known].float(), reduction="sum")
