"""Progress on standard error: bars with an estimate in a terminal, occasional lines elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars
from rich.filesize import decimal

from revsum.cli.terminal import console, plain, say
from worker.pipeline.progress import Progress

_LINE_SECONDS = 10


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not console(stderr=True).is_terminal:
        yield _Lines()
        return
    display = bars.Progress(
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(compact=True),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        speed_estimate_period=120,
    )
    with display:
        yield _Bars(display)


def _label(step: str, total: float | None, in_bytes: bool) -> str:
    return plain(f"{step} ({decimal(int(total))})" if in_bytes and total else step)


class _Bars(Progress):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._products = display.add_task("", visible=False)
        self._step = display.add_task("", visible=False)

    def product(self, product_id: str, done: int, total: int) -> None:
        label = plain(f"Product {done + 1:,} of {total:,}: {product_id[:30]}")
        self._display.update(
            self._products, description=label, completed=done, total=total, visible=total > 1
        )

    def begin(self, step: str, total: float | None, *, in_bytes: bool = False) -> None:
        self._display.remove_task(self._step)
        self._step = self._display.add_task(_label(step, total, in_bytes), total=total)
        # An estimate needs two samples.
        self.advance(0)

    def advance(self, amount: float) -> None:
        self._display.advance(self._step, amount)


class _Lines(Progress):
    def __init__(self) -> None:
        self._product = self._step = ""
        self._done = self._total = 0.0
        self._started = self._said = time.monotonic()

    def product(self, product_id: str, done: int, total: int) -> None:
        self._product = f"[{done + 1}/{total}] {product_id}: "

    def begin(self, step: str, total: float | None, *, in_bytes: bool = False) -> None:
        self._step, self._done, self._total = _label(step, total, in_bytes), 0, total or 0
        self._started = time.monotonic()
        self.advance(0)

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if now - self._said < _LINE_SECONDS:
            return
        self._said, estimate = now, ""
        if 0 < self._done < self._total:
            left = (now - self._started) * (self._total / self._done - 1)
            estimate = f" {self._done / self._total:.0%}, {timedelta(seconds=round(left))} left"
        say(f"{self._product}{self._step}{estimate}", stderr=True)
