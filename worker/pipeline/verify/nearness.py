"""The opinions that the matcher finds near a point."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.meaning import stacked_vectors
from worker.pipeline.memory import Memory
from worker.pipeline.table import GONE, OpinionTable, Rows
from worker.pipeline.values import KeyPoint
from worker.pipeline.verify.support import has_figures, keeps_figures

_DOUBTFUL = -0.1
"""The least margin within a point's reach."""
_ROWS_AT_ONCE = 4096

Margins = NDArray[np.float64]


@dataclass(slots=True, eq=False)
class _Search:
    searched: int = 0
    """Rows of the table."""
    rows: Rows = field(default_factory=lambda: np.empty(0, np.intp))
    margins: Margins = field(default_factory=lambda: np.empty(0))


def near(
    points: Sequence[KeyPoint], table: OpinionTable, memory: Memory
) -> list[tuple[Rows, Margins]]:
    """For each point, the closest first. Only rows that are new to a point are searched."""
    searches = {
        each: memory.kept((table, each.text, each.polarity, each.meaning.numbers), _Search)
        for each in points
    }
    for first in {each.searched for each in searches.values()}:
        behind = {point: its for point, its in searches.items() if its.searched == first}
        for start in range(first, len(table.opinions), _ROWS_AT_ONCE):
            _search(behind, table, slice(start, start + _ROWS_AT_ONCE))
    found = []
    for its in searches.values():
        order = np.lexsort((table.places[its.rows], -its.margins))
        order = order[table.places[its.rows[order]] != GONE]
        found.append((its.rows[order], its.margins[order]))
    return found


def _search(searches: dict[KeyPoint, _Search], table: OpinionTable, part: slice) -> None:
    # In single precision, a margin would depend on the rows that it is worked out with.
    vectors = stacked_vectors(table.opinions[part]).astype(float)
    cosines = np.array([each.meaning.vector for each in searches], float) @ vectors.T
    for (point, its), row in zip(searches.items(), cosines, strict=True):
        margins = (row - point.meaning.reach).round(4)
        hits = np.flatnonzero((margins >= _DOUBTFUL) & table.is_on(point.polarity)[part])
        if has_figures(point.text):
            said = table.at(hits + part.start)
            hits = hits[np.array([keeps_figures(each.text, point.text) for each in said], bool)]
        its.rows = np.concatenate([its.rows, hits + part.start])
        its.margins = np.concatenate([its.margins, margins[hits]])
        its.searched = part.start + len(vectors)
