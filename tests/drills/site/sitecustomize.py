"""On a drill's PYTHONPATH: every Python process then gets stand-ins for the models."""

import importlib
import sys
import types

from tests.drills.gates import pass_gate


def _stand_in(name):
    if name != "LocalModels":
        raise AttributeError(name)
    return importlib.import_module("tests.drills.models").DrillModels


def _before_connecting(event, _arguments):
    # Only the broker is reached through Python's sockets; Postgres is reached through libpq.
    if event == "socket.connect":
        pass_gate("broker")


_module = types.ModuleType("worker.pipeline.models.local")
_module.__getattr__ = _stand_in
sys.modules[_module.__name__] = _module
sys.addaudithook(_before_connecting)
