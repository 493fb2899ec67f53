"""Start a worker in this process."""

import os

from db.settings import QueueSettings
from producer.settings import BrokerSettings
from worker.process.shift import worker_name
from worker.settings import WorkerSettings


def run_worker() -> None:
    """Takes its settings from the environment, since its children do. Returns once stopped."""
    # Refuse bad settings now, and not in every child.
    QueueSettings(), WorkerSettings()
    if BrokerSettings().broker_url is None:
        from worker.process.polling import run_polling_worker

        run_polling_worker()
        return
    from worker.process.celery_app import app

    name = f"revsum@{worker_name(os.getpid())}"
    app.worker_main(
        ["--quiet", "worker", f"--hostname={name}", "--without-mingle", "--without-gossip"]
    )
