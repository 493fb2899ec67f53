"""The Celery app: one thin task around the job. This process never imports torch."""

import os
import signal
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar

from celery import Celery, bootsteps, signals

from producer.settings import BrokerSettings
from producer.wake import QUEUE, TASK, Waker
from worker.process.logs import configure_logging
from worker.process.shift import Shift
from worker.process.sweep import Sweep

_broker_url = BrokerSettings().broker_url
if _broker_url:
    # They are another application's, and Celery would put them before any configuration.
    for _name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        os.environ.pop(f"CELERY_{_name}", None)

app = Celery("revsum", broker=_broker_url, include=[__name__])
app.conf.update(
    task_default_queue=QUEUE,
    task_ignore_result=True,
    # Attempts and backoff live in the database. A late acknowledgement would redeliver a
    # crashing task without end.
    task_acks_late=False,
    # This cancels only tasks that are acknowledged late. Left off, each reconnect logs a warning.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_disable_prefetch=True,
    worker_prefetch_multiplier=1,
    # One child holds the models and the GPU. CUDA and OpenMP do not survive a fork.
    worker_pool="prefork",
    worker_concurrency=1,
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=60,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={
        "socket_keepalive": True,
        "health_check_interval": 10,
        # A frozen Redis would otherwise keep the worker from ever stopping.
        "socket_timeout": 5,
        "socket_connect_timeout": 5,
    },
)

_shift = cache(Shift)


@app.task(name=TASK)  # type: ignore[untyped-decorator]
def refresh() -> None:
    """Work until nothing is due. Models load here: Celery kills a child that is slow to start."""
    _shift().work_until_idle()


class Supervision(bootsteps.StartStopStep):  # type: ignore[misc]
    """Runs the sweep, and cuts a running job short when the worker is told to stop."""

    requires: ClassVar = {"celery.worker.components:Pool"}

    def create(self, worker: Any) -> Sweep:
        if not (broker_url := app.conf.broker_url):
            raise SystemExit(
                "Set REVSUM_BROKER_URL, or run `revsum worker`, which needs no broker."
            )
        return Sweep(Waker(broker_url))

    def close(self, worker: Any) -> None:
        # A warm shutdown would wait for the task, which may have hours of products before it.
        for pid in worker.pool.info["processes"]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)

    def terminate(self, worker: Any) -> None:
        self.stop(worker)


app.steps["worker"].add(Supervision)


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _log_as_json(**_: object) -> None:
    configure_logging()
