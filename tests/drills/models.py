"""The models of a drill's processes. Importing this also puts gates around publishing."""

import os
import signal
import threading

import sqlalchemy as sa

from db.lease import Lease
from tests.drills.gates import is_shut, pass_gate
from tests.support.stand_in import StandInModels
from worker.pipeline.errors import ModelError


class DrillModels(StandInModels):
    def load(self, roles, progress):
        if is_shut("load"):
            raise ModelError("Cannot load the reader model.")

    def seen(self, method, texts):
        said = " ".join(texts)
        if "crashes the worker" in said:
            os.kill(os.getpid(), signal.SIGKILL)
        if "hangs the worker" in said:
            threading.Event().wait()
        if texts:
            pass_gate(method)


@sa.event.listens_for(sa.Engine, "before_cursor_execute")
def _gate_statements(_connection, _cursor, statement, *_):
    if statement.startswith("UPDATE change_counter"):
        pass_gate("announce")
    elif statement.startswith("INSERT INTO changes"):
        pass_gate("announced")


def _gated_publish(*arguments, publish=Lease.publish):
    pass_gate("publish")
    publish(*arguments)


Lease.publish = _gated_publish
