"""The one job, and the workers that run it. `celery -A worker` finds the Celery app here."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Lazily, so that commands which only read settings do not import Celery.
    if name == "app":
        from worker.process.celery_app import app

        return app
    raise AttributeError(name)
