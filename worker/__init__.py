"""The one job, and the workers that run it. `celery -A worker` finds the Celery app here."""

import os
from typing import Any

# Or torch compiles some GPU kernels at their first use, which needs a C compiler.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")


def __getattr__(name: str) -> Any:
    # Lazily, so that commands which only read settings do not import Celery.
    if name == "app":
        from worker.process.celery_app import app

        return app
    raise AttributeError(name)
