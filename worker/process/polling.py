"""A worker with no broker: a supervisor, and one child that polls the table."""

import logging
import multiprocessing
import signal
import threading
import time

from worker.process.logs import configure_logging
from worker.process.shift import Shift
from worker.process.sweep import Sweep

STOP_SECONDS = 20
"""How long a child has to give its lease back before it is killed."""

logger = logging.getLogger(__name__)


def run_polling_worker() -> None:
    """Until TERM or INT. A child that crashes, or passes its deadline, is replaced."""
    configure_logging()
    stopping = threading.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        signal.signal(each, lambda *_: stopping.set())
    sweep = Sweep(waker=None)
    sweep.start()
    while not stopping.is_set():
        # CUDA and OpenMP do not survive a fork.
        child = multiprocessing.get_context("spawn").Process(target=_poll)
        child.start()
        while child.is_alive() and not stopping.is_set():
            child.join(0.2)
        if child.is_alive():
            child.terminate()
            child.join(STOP_SECONDS)
            child.kill()
        elif not stopping.is_set():
            logger.error("the model process ended with status %s; starting another", child.exitcode)
            time.sleep(1)
        child.join()
    sweep.stop()


def _poll() -> None:
    # Ctrl-C reaches the whole process group. The supervisor passes it on as TERM.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    configure_logging()
    shift = Shift()
    while not shift.is_orphaned:
        shift.work_until_idle()
        if shift.is_stopping:
            return
        time.sleep(shift.settings.sweep_seconds)
