"""End a process whose job has hung. A heartbeat alone would keep its product leased for ever."""

import faulthandler
import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from db.errors import LeaseLostError
from worker.jobs.job import Job

_GRACE_SECONDS = 30
_STDERR = 2

logger = logging.getLogger(__name__)


@contextmanager
def deadline(seconds: float, jobs: Sequence[Job]) -> Iterator[None]:
    """A thread cannot be interrupted inside a model, so the process exits and is replaced."""
    job_thread = threading.get_ident()

    def expire() -> None:
        cause = f"The job ran past its deadline of {seconds:g} s (REVSUM_JOB_DEADLINE_SECONDS)."
        try:
            stack = "".join(traceback.format_stack(sys._current_frames()[job_thread]))
            for job in (each for each in jobs if each.lease.is_held):
                logger.error(cause, extra=job.lease.log_fields)
                with suppress(LeaseLostError):
                    job.lease.fail(cause, stack + cause, dict(job.stopwatch.seconds))
        finally:
            os._exit(1)

    timer = threading.Timer(seconds, expire)
    timer.daemon = True
    timer.start()
    # For a hang that holds the interpreter lock, which the timer needs.
    faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, exit=True, file=_STDERR)
    try:
        yield
    finally:
        timer.cancel()
        faulthandler.cancel_dump_traceback_later()
