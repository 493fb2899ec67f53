"""What the process that holds the models does, under Celery or without it."""

import logging
import os
import signal
import socket
import time
from contextlib import suppress

from db.connection import Database
from db.errors import DatabaseError
from db.monitoring import report_problem, report_state
from db.queue import WorkQueue
from db.schema import require_current
from db.settings import DatabaseSettings, QueueSettings
from worker.jobs.model_holder import ModelHolder
from worker.jobs.refresh import BROKEN_PAUSE_SWEEPS, Refresher
from worker.pipeline.errors import ModelError, RecipeError
from worker.settings import ModelSettings, WorkerSettings

logger = logging.getLogger(__name__)


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def open_queue(pid: int) -> WorkQueue:
    """For the worker whose supervising process is `pid`."""
    settings = DatabaseSettings()
    database = Database(settings.database_url, settings.database_schema)
    return WorkQueue(database, QueueSettings(), worker_name(pid))


class Shift:
    """Lives as long as its process, and so do the models."""

    def __init__(self) -> None:
        self.settings = WorkerSettings()
        self._supervisor = os.getppid()
        self._queue = open_queue(self._supervisor)
        holder = ModelHolder(ModelSettings().choice(), self._report_state)
        self._refresher = Refresher(queue=self._queue, holder=holder, limits=self.settings)
        self._problem: str | None = "not yet reported"
        self.is_stopping = False

    @property
    def is_orphaned(self) -> bool:
        return os.getppid() != self._supervisor

    def work_until_idle(self) -> None:
        """TERM cuts it short: the job gives its lease back, and `is_stopping` is set."""
        self.is_stopping = False
        idle_handler = signal.signal(signal.SIGTERM, self._stop)
        try:
            with suppress(SystemExit):
                self._work()
        finally:
            signal.signal(signal.SIGTERM, idle_handler)

    def _work(self) -> None:
        try:
            require_current(self._queue.database)
            while not (self.is_stopping or self.is_orphaned):
                results = self._refresher.refresh()
                if not results:
                    return
                if not self._queue.passed_over:
                    self._report(None)
                # After a CUDA error, every later call in the process fails too.
                if any("CUDA" in (each.cause or "") for each in results):
                    os._exit(1)
        except DatabaseError as error:
            logger.error("%s", error)
        except (ModelError, RecipeError) as error:
            logger.error("%s", error)
            self._report(str(error))
            self._pause()

    def _pause(self) -> None:
        """Leave the wake-ups to other workers, until a product that needs other models is due."""
        for _ in range(BROKEN_PAUSE_SWEEPS):
            with suppress(DatabaseError):
                if self._queue.passed_over and self._queue.next_recipe():
                    return
            time.sleep(self.settings.sweep_seconds)

    def _report(self, problem: str | None) -> None:
        if problem != self._problem:
            with suppress(DatabaseError):
                report_problem(self._queue.database, self._queue.worker, problem)
                self._problem = problem

    def _report_state(self, **state: str | bool | None) -> None:
        with suppress(DatabaseError):
            report_state(self._queue.database, self._queue.worker, **state)

    def _stop(self, _signal: int, _frame: object) -> None:
        # A second signal must not interrupt the release.
        if not self.is_stopping:
            self.is_stopping = True
            raise SystemExit(0)
