"""Count who makes each point. An opinion counts for every point that it makes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.cache import Workspace
from worker.pipeline.meaning import stacked_vectors
from worker.pipeline.memory import Memory
from worker.pipeline.table import OpinionTable, Rows
from worker.pipeline.values import KeyPoint, Opinion, first_of_each_voice
from worker.pipeline.verify import nearness
from worker.pipeline.verify.support import pair_of, supported

_SURE, _LIKELY = 0.08, 0.04
"""Margins within a point's reach."""
PLAIN = 0.6
"""An opinion whose side the reader is less sure of often says the opposite."""
_SAMPLE, _MOST_CHECKED = 6, 12
_BORNE_OUT = 2
"""So what only one reviewer is found to say is never written as several's."""


class _Near(NamedTuple):
    """The rows of the opinions that may make a point, the closest first."""

    rows: Rows
    likely: Rows
    is_sure: NDArray[np.bool_]
    """For each of the likely."""


def makers(
    points: Sequence[KeyPoint], table: OpinionTable, workspace: Workspace
) -> dict[KeyPoint, tuple[Opinion, ...]]:
    """The matcher proposes, and the verifier checks a sample. Unless that bears the matcher out,
    the verifier goes through the closest, and only those that it passes are counted."""
    pairs = zip(points, nearness.near(points, table, workspace.memory), strict=True)
    near = {point: _judged(*its, table) for point, its in pairs}
    samples = {point: _sample(its) for point, its in near.items()}
    passed = _passed(samples, table, workspace)
    # A quote says more than a clause does, so a text that is merely like it may say less.
    trusted = {
        point: its.likely[its.is_sure | ~np.isin(its.likely, samples[point])].tolist()
        for point, its in near.items()
        if point.clause and len(passed[point]) >= _BORNE_OUT
    }
    closest = {p: its.likely[:_MOST_CHECKED] for p, its in near.items() if p not in trusted}
    more, found = _passed(closest, table, workspace), {}
    for point, its in near.items():
        wordings = table.wordings[passed[point] + more.get(point, [])]
        same = its.rows[np.isin(table.wordings[its.rows], wordings)].tolist()
        rows = np.fromiter(dict.fromkeys(same + trusted.get(point, [])), np.intp)
        found[point] = tuple(table.at(rows))
    return found


def _passed(
    offered: Mapping[KeyPoint, Rows], table: OpinionTable, workspace: Workspace
) -> dict[KeyPoint, list[int]]:
    pairs = {
        point: {row: pair_of(table.opinions[row], point.text) for row in rows.tolist()}
        for point, rows in offered.items()
    }
    held = supported((pair for its in pairs.values() for pair in its.values()), workspace)
    return {point: [row for row in its if its[row][:2] in held] for point, its in pairs.items()}


def _sample(near: _Near) -> Rows:
    """Evenly through the likely. Where they are so few that each matters, the next closest too."""
    if len(near.likely) <= _SAMPLE:
        return near.rows[: len(near.likely) + _SAMPLE // 2]
    return near.likely[np.arange(_SAMPLE) * len(near.likely) // _SAMPLE]


def _judged(rows: Rows, margins: nearness.Margins, table: OpinionTable) -> _Near:
    is_likely = (margins >= _LIKELY) & (table.strengths[rows] >= PLAIN)
    return _Near(rows, rows[is_likely], margins[is_likely] >= _SURE)


def counted(point: KeyPoint, opinions: tuple[Opinion, ...], memory: Memory) -> KeyPoint:
    key = (counted, point.meaning.numbers, point.subject, point.sources, opinions)
    aspects, members = memory.kept(key, lambda: _counted(point, opinions))
    return replace(point, aspects=aspects, members=members)


def _counted(
    point: KeyPoint, opinions: Sequence[Opinion]
) -> tuple[frozenset[str], tuple[Opinion, ...]]:
    """A point is under the aspect of most of its opinions, or else under its own topic: "it is
    fast" does not count fast delivery. It has the same count there."""
    counts = Counter(aspect for each in opinions for aspect in each.aspects)
    aspects = {aspect for aspect in counts if 2 * counts[aspect] > len(opinions)}
    aspects = aspects or {point.subject} & counts.keys()
    fitting = [each for each in opinions if aspects.issubset(each.aspects)]
    cosines = stacked_vectors(fitting) @ point.meaning.vector if fitting else np.empty(0)
    merit = {e: round(e.clarity * its, 2) for e, its in zip(fitting, cosines.tolist(), strict=True)}
    fitting.sort(key=lambda each: (each not in point.sources, -merit[each], each.review.review_id))
    return frozenset(aspects), first_of_each_voice(fitting)
