"""Keep a lease alive while models run, and tell the table how far the job is."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from db.errors import DatabaseError, LeaseLostError
from db.lease import Lease
from worker.pipeline.progress import Progress

_LONGEST_INTERVAL_SECONDS = 5

logger = logging.getLogger(__name__)


class Heartbeat(Progress):
    """Passes progress on, and stops the job at its next report once the lease is lost."""

    def __init__(self, lease: Lease, shown: Progress) -> None:
        self._lease = lease
        self._shown = shown
        self._step: str | None = None
        self._done = self._total = 0.0
        self._lost = False

    def begin(self, step: str, total: float | None, *, in_bytes: bool = False) -> None:
        self._step, self._done, self._total = step, 0, total or 0
        self._shown.begin(step, total, in_bytes=in_bytes)

    def advance(self, amount: float) -> None:
        if self._lost:
            raise LeaseLostError(self._lease.product_id)
        self._done += amount
        self._shown.advance(amount)

    @property
    def interval(self) -> float:
        return min(self._lease.settings.lease_seconds / 4, _LONGEST_INTERVAL_SECONDS)

    def beat(self) -> None:
        if self._lost or not self._lease.is_held:
            return
        share = f" {self._done / self._total:.0%}" if self._total else ""
        try:
            self._lease.heartbeat(self._step and self._step + share)
        except DatabaseError as error:
            # The next beat may get through before the lease runs out.
            about = {**self._lease.log_fields, "cause": str(error)}
            logger.warning("missed a heartbeat", extra=about)
        except LeaseLostError:
            self._lost = True


@contextmanager
def beating(heartbeats: Sequence[Heartbeat]) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while heartbeats and not finished.wait(heartbeats[0].interval):
            for each in heartbeats:
                if not finished.is_set():
                    each.beat()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
