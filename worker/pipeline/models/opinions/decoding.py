"""From scores for each word to opinions: cut the text into stretches, and judge each as a whole."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from worker.pipeline.models.opinions import scores as column
from worker.pipeline.models.opinions.card import OTHER
from worker.pipeline.models.roles import Mark, Reading
from worker.pipeline.values import Span, Vectors

_MOST_WORDS = 80
_OPINION_CHANCE = 0.45
_TOPIC_CHANCE = 0.35


def decode(text: str, words: Sequence[Span], scores: Vectors, topics: Sequence[str]) -> Reading:
    kinds = _softmax(scores[:, column.KINDS])
    spelt = [index for index, word in enumerate(words) if text[word.start].isalpha()]
    if spelt and kinds[spelt, column.FOREIGN].mean() > 1 / 2:
        return Reading(marks=(), is_foreign=True)
    marks = []
    for start, end in _stretches(scores[:, column.CUT]):
        chances = kinds[start:end].mean(0)
        kind = max(column.POLARITIES, key=chances.__getitem__)
        is_opinion = chances[list(column.POLARITIES)].sum() >= _OPINION_CHANCE
        if is_opinion and any(text[word.start].isalnum() for word in words[start:end]):
            mean = scores[start:end].mean(0)
            clarity, danger = 1 / (1 + np.exp(-mean[[column.CLARITY, column.HAZARD]]))
            is_hazard = kind == column.COMPLAINT and bool(danger > 1 / 2)
            marks.append(
                Mark(
                    span=Span(words[start].start, words[end - 1].end),
                    targets=_targets(words[start:end], scores[start:end, column.TARGET]),
                    polarity=column.POLARITIES[kind],
                    strength=round(float(chances[kind]), 2),
                    # A hazard reads well alone only if it is plainly one.
                    clarity=round(float(clarity * danger**2 if is_hazard else clarity), 2),
                    is_hazard=is_hazard,
                    topics=_topics(mean[column.FIRST_TOPIC :], topics),
                )
            )
    return Reading(marks=tuple(marks))


def _stretches(cuts: Vectors) -> Iterator[tuple[int, int]]:
    """One that runs on too long is cut again, where a cut is likeliest."""
    edges = [0, *(np.flatnonzero(cuts[1:] > 0) + 1).tolist(), len(cuts)]
    for start, end in pairwise(edges):
        while end - start > _MOST_WORDS:
            half = start + _MOST_WORDS // 2
            cut = half + int(cuts[half : start + _MOST_WORDS].argmax())
            yield start, cut
            start = cut
        yield start, end


def _targets(words: Sequence[Span], odds: Vectors) -> tuple[Span, ...]:
    runs = groupby(zip(words, odds > 0, strict=True), lambda pair: pair[1])
    named = ([word for word, _ in run] for is_target, run in runs if is_target)
    return tuple(Span(run[0].start, run[-1].end) for run in named)


def _topics(scores: Vectors, names: Sequence[str]) -> tuple[str, ...]:
    """The likeliest first. An opinion on two topics shares its probability between them."""
    chances = _softmax(scores)
    likely = sorted(np.flatnonzero(chances >= _TOPIC_CHANCE).tolist(), key=lambda i: -chances[i])
    return tuple(names[index] for index in likely if names[index] != OTHER)


def _softmax(scores: Vectors) -> Vectors:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Vectors = powers / powers.sum(-1, keepdims=True)
    return shares
