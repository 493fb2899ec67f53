"""How the pipeline tells its caller what it is doing."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Ignores every report. Subclass it to show them."""

    def product(self, product_id: str, done: int, total: int) -> None:
        """The steps that follow are for this product."""

    def begin(self, step: str, total: float | None, *, in_bytes: bool = False) -> None:
        """A step starts, and the one before it has ended."""

    def advance(self, amount: float) -> None:
        """Part of the current step's total is done."""


class Stopwatch:
    """Adds up the time spent in each stage."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = self._clock()
        try:
            yield
        finally:
            self.seconds[stage] += self._clock() - started
