"""A product's opinions as columns, for the sums that take in all of them at every update."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from worker.pipeline.values import Opinion, Polarity, Vectors

Rows = NDArray[np.intp]


class OpinionTable:
    def __init__(self, opinions: Sequence["Opinion"]) -> None:
        self.opinions = opinions

    def at(self, rows: Rows) -> list["Opinion"]:
        return list(self._objects[rows].tolist())

    def rows_of(self, opinions: Iterable["Opinion"]) -> Rows:
        return np.fromiter(map(self._row_of.__getitem__, opinions), np.intp)

    def is_on(self, side: "Polarity") -> NDArray[np.bool_]:
        return self._sides[side]

    def count_voices(self, rows: Rows) -> int:
        return int(np.count_nonzero(np.bincount(self.voices[rows])))

    @cached_property
    def voices(self) -> Rows:
        return _numbered(each.review.voice for each in self.opinions)

    @cached_property
    def wordings(self) -> Rows:
        """The same number for the same words, in any case."""
        return _numbered(each.text.casefold() for each in self.opinions)

    @cached_property
    def strengths(self) -> NDArray[np.float64]:
        return np.array([each.strength for each in self.opinions])

    @cached_property
    def vectors(self) -> "Vectors":
        return np.array([each.meaning.vector for each in self.opinions])

    @cached_property
    def matters(self) -> "Vectors":
        return np.array([each.meaning.matter for each in self.opinions])

    @cached_property
    def _objects(self) -> NDArray[np.object_]:
        return np.fromiter(self.opinions, object, len(self.opinions))

    @cached_property
    def _row_of(self) -> dict["Opinion", int]:
        return dict(zip(self.opinions, count()))

    @cached_property
    def _sides(self) -> dict["Polarity", NDArray[np.bool_]]:
        sides = defaultdict["Polarity", NDArray[np.bool_]](
            lambda: np.zeros(len(self.opinions), bool)
        )
        for row, opinion in enumerate(self.opinions):
            sides[opinion.polarity][row] = True
        return sides


def _numbered(values: Iterable[Hashable]) -> Rows:
    numbers = defaultdict[Hashable, int](count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.intp)
