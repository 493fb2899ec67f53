"""How the pipeline tells its caller what it is doing."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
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

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - started

    @contextmanager
    def sharing(self, costs: Mapping["Stopwatch", int]) -> Iterator[None]:
        """What this times meanwhile was spent on several products, and is shared out by cost."""
        before, total = dict(self.seconds), max(sum(costs.values()), 1)
        yield
        for stage, seconds in list(self.seconds.items()):
            if spent := seconds - before.get(stage, 0):
                self.seconds[stage] -= spent
                for stopwatch, cost in costs.items():
                    stopwatch.seconds[stage] += spent * cost / total
