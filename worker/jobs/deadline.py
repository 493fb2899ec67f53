"""End a process whose job has hung. A heartbeat alone would keep its product leased for ever."""

import faulthandler
import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from db.lease import Lease
from worker.pipeline.progress import Stopwatch

_GRACE_SECONDS = 30
_STDERR = 2

logger = logging.getLogger(__name__)


@contextmanager
def deadline(seconds: float | None, lease: Lease, stopwatch: Stopwatch) -> Iterator[None]:
    """A thread cannot be interrupted inside a model, so the process exits and is replaced."""
    if seconds is None:
        yield
        return
    job_thread = threading.get_ident()

    def expire() -> None:
        cause = f"The job ran past its deadline of {seconds:g} s (REVSUM_JOB_DEADLINE_SECONDS)."
        try:
            stack = "".join(traceback.format_stack(sys._current_frames()[job_thread]))
            logger.error(cause, extra=lease.log_fields)
            lease.fail(cause, stack + cause, dict(stopwatch.seconds))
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
