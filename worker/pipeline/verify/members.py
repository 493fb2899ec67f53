"""Count who makes each point. An opinion counts for every point that it makes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from worker.pipeline.cache import Workspace
from worker.pipeline.points.quoting import quote
from worker.pipeline.values import KeyPoint, Opinion, first_of_each_voice
from worker.pipeline.verify.support import keeps_figures, pair_of, supported

_SURE, _LIKELY, _DOUBTFUL = 0.08, 0.04, -0.1
"""Margins within a point's reach."""
PLAIN = 0.6
"""An opinion whose side the reader is less sure of often says the opposite."""
_SAMPLE, _MOST_CHECKED = 6, 12
_BORNE_OUT = 2
"""So what only one reviewer is found to say is never written as several's."""


def makers(
    points: Sequence[KeyPoint], opinions: Sequence[Opinion], workspace: Workspace
) -> dict[KeyPoint, list[Opinion]]:
    """The matcher proposes, and the verifier checks a sample. Unless that bears the matcher out,
    the verifier goes through the closest, and only those that it passes are counted."""
    margins = _margins(points, opinions)
    likely = {
        point: [each for each in its if its[each] >= _LIKELY and each.strength >= PLAIN]
        for point, its in margins.items()
    }
    samples = {point: _sample(likely[point], list(margins[point])) for point in points}
    passed = _passed(samples, workspace)
    # A quote says more than a clause does, so a text that is merely like it may say less.
    trusted = {
        point: [e for e in likely[point] if margins[point][e] >= _SURE or e not in samples[point]]
        for point, its in passed.items()
        if point.clause and len(its) >= _BORNE_OUT
    }
    closest = {point: likely[point][:_MOST_CHECKED] for point in points if point not in trusted}
    more, found = _passed(closest, workspace), {}
    for point in points:
        wordings = {each.text.casefold() for each in passed[point] + more.get(point, [])}
        same = [each for each in margins[point] if each.text.casefold() in wordings]
        found[point] = list(dict.fromkeys(same + trusted.get(point, [])))
    return found


def _passed(
    offered: Mapping[KeyPoint, Sequence[Opinion]], workspace: Workspace
) -> dict[KeyPoint, list[Opinion]]:
    held = supported((pair_of(e, p.text) for p, its in offered.items() for e in its), workspace)
    return {p: [e for e in its if (quote(e.text), p.text) in held] for p, its in offered.items()}


def _sample(likely: Sequence[Opinion], near: Sequence[Opinion]) -> Sequence[Opinion]:
    """Evenly through the likely. Where they are so few that each matters, the next closest too."""
    if len(likely) <= _SAMPLE:
        return near[: len(likely) + _SAMPLE // 2]
    return [likely[at * len(likely) // _SAMPLE] for at in range(_SAMPLE)]


def _margins(
    points: Sequence[KeyPoint], opinions: Sequence[Opinion]
) -> dict[KeyPoint, dict[Opinion, float]]:
    """The opinions that may make each point, the closest first."""
    found = {}
    for side in {point.polarity for point in points}:
        its = [each for each in opinions if each.polarity is side]
        vectors = np.stack([each.meaning.vector for each in its])
        for point in (each for each in points if each.polarity is side):
            margins = (vectors @ point.meaning.vector - point.meaning.reach).round(4)
            near = sorted(np.flatnonzero(margins >= _DOUBTFUL), key=lambda at: -margins[at])
            found[point] = {
                its[at]: float(margins[at])
                for at in near
                if keeps_figures(its[at].text, point.text)
            }
    return found


def counted(point: KeyPoint, opinions: Sequence[Opinion]) -> KeyPoint:
    """A point is under the aspect of most of its opinions, or else under its own topic: "it is
    fast" does not count fast delivery. It has the same count there."""
    counts = Counter(aspect for each in opinions for aspect in each.aspects)
    aspects = {aspect for aspect in counts if 2 * counts[aspect] > len(opinions)}
    aspects = aspects or {point.subject} & counts.keys()
    fitting = [each for each in opinions if aspects.issubset(each.aspects)]

    def is_better_evidence(each: Opinion) -> tuple[float, str]:
        closeness = float(each.meaning.vector @ point.meaning.vector)
        return -round(each.clarity * closeness, 2), each.review.review_id

    fitting.sort(key=lambda each: (each not in point.sources, is_better_evidence(each)))
    return replace(point, aspects=frozenset(aspects), members=first_of_each_voice(fitting))
