"""Barriers between a test and its processes, made of files.

A gate is named after a model's method, or is `broker` (before connecting), `publish` (before its
transaction), `announce` (rows replaced, no cursor taken) or `announced` (cursor taken).
"""

import os
import time
from pathlib import Path

VARIABLE = "DRILL_GATES"


def is_shut(name):
    return Path(os.environ[VARIABLE], name).exists()


def pass_gate(name):
    """Wait while the gate is shut. A test lets one process on by removing its mark."""
    if not is_shut(name):
        return
    mark = Path(os.environ[VARIABLE], f"{name}.{os.getpid()}")
    mark.touch()
    while is_shut(name) and mark.exists():
        time.sleep(0.02)
    mark.unlink(missing_ok=True)
