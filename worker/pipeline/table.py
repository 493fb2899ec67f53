"""A product's opinions as columns, for the sums that take in all of them at every update.

An opinion keeps its row from one job to the next, so what is known of a row stays true.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.memory import Memory
from worker.pipeline.values import Opinion, Polarity, Vectors

Rows = NDArray[np.intp]
GONE = -1
_MOST_GONE = 0.1


class OpinionTable:
    def __init__(self) -> None:
        self.opinions: list[Opinion] = []
        self.places: Rows = np.empty(0, np.intp)
        """Of each row among the product's opinions now, or `GONE`. Rows are in no set order."""
        self._row_of: dict[Opinion, int] = {}
        self._columns: dict[Hashable, tuple[int, NDArray[Any]]] = {}
        """How many rows are filled in each, which has room for more."""
        self._numbers = defaultdict[str, int](count().__next__)

    @classmethod
    def of(cls, opinions: Sequence[Opinion], memory: Memory) -> "OpinionTable":
        table = memory.kept("table", cls)
        new = [each for each in opinions if each not in table._row_of]
        if len(table.opinions) + len(new) > (1 + _MOST_GONE) * len(opinions):
            table, new = memory.keep("table", cls()), list(opinions)
        table._row_of.update(zip(new, count(len(table.opinions))))
        table.opinions += new
        table.places = np.full(len(table.opinions), GONE)
        table.places[table.rows_of(opinions)] = np.arange(len(opinions))
        return table

    def at(self, rows: Rows) -> list[Opinion]:
        return list(map(self.opinions.__getitem__, rows.tolist()))

    def rows_of(self, opinions: Iterable[Opinion]) -> Rows:
        return np.fromiter(map(self._row_of.__getitem__, opinions), np.intp)

    def rows_without(self, opinions: Iterable[Opinion]) -> Rows:
        """Those of all the others, in the product's order."""
        places = self.places.copy()
        places[self.rows_of(opinions)] = GONE
        rows = np.flatnonzero(places != GONE)
        return rows[places[rows].argsort(kind="stable")]

    def count_voices(self, rows: Rows) -> int:
        return int(np.count_nonzero(np.bincount(self.voices[rows])))

    def is_on(self, side: Polarity) -> NDArray[np.bool_]:
        return self._column(side, bool, lambda each: each.polarity is side)

    @property
    def voices(self) -> Rows:
        return self._column("voices", np.intp, lambda each: self._numbers[each.review.voice])

    @property
    def wordings(self) -> Rows:
        """The same number for the same words, in any case."""
        return self._column("wordings", np.intp, lambda each: self._numbers[each.text.casefold()])

    @property
    def subjects(self) -> Rows:
        """The same number for the same side and subject."""
        return self._column(
            "subjects", np.intp, lambda e: self._numbers[f"{e.polarity} {e.subject}"]
        )

    @property
    def strengths(self) -> NDArray[np.float64]:
        return self._column("strengths", float, lambda each: each.strength)

    @property
    def matters(self) -> Vectors:
        return self._column("matters", np.float32, lambda each: each.meaning.matter)

    def _column(self, name: Hashable, kind: type, value: Callable[[Opinion], Any]) -> NDArray[Any]:
        filled, values = self._columns.get(name, (0, np.empty(0, kind)))
        size = len(self.opinions)
        if filled < size:
            new: NDArray[Any] = np.array(list(map(value, self.opinions[filled:])), kind)
            if len(values) < size:
                earlier, values = values, np.empty((size + size // 8, *new.shape[1:]), kind)
                if filled:
                    values[:filled] = earlier[:filled]
            values[filled:size] = new
            self._columns[name] = size, values
        return values[:size]
