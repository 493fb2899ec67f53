"""A worker's supervising process says that it is alive and, with a broker, tops up wake-ups.

That covers lost messages, backoffs that have passed and leases that have run out. It runs in
a thread of its own, so it never waits behind model work.
"""

import logging
import os
import threading
from contextlib import suppress

from db.errors import DatabaseError
from db.monitoring import report_alive, report_state
from producer.wake import MAX_WAKE_UPS, Waker
from worker.process.shift import open_queue
from worker.settings import WorkerSettings

_ALIVE_SWEEPS = 5

logger = logging.getLogger(__name__)


class Sweep:
    def __init__(self, waker: Waker | None) -> None:
        self._waker = waker
        self._queue = open_queue(os.getpid())
        self._seconds = WorkerSettings().sweep_seconds
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        logger.info("worker %s started on %s", self._queue.worker, self._queue.database.name)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join(timeout=5)
        logger.info("worker %s stopped", self._queue.worker)

    def _run(self) -> None:
        database, name = self._queue.database, self._queue.worker
        last_error = None
        # In a container, a restarted worker has the name of the one before it.
        with suppress(DatabaseError):
            report_state(
                database, name, problem=None, is_loading=False, device=None, precision=None
            )
        while not self._stopped.is_set():
            try:
                report_alive(database, name, max(_ALIVE_SWEEPS * self._seconds, 5))
                if self._waker and (due := self._queue.count_due(MAX_WAKE_UPS)):
                    self._waker.wake(due)
                last_error = None
            # If this thread died, the worker would look healthy and miss work for ever.
            except Exception as error:
                if str(error) != last_error:
                    logger.error("%s", error, exc_info=not isinstance(error, DatabaseError))
                last_error = str(error)
            self._stopped.wait(self._seconds)
        with suppress(DatabaseError):
            report_alive(database, name, 0)
