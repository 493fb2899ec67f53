"""Real revsum processes on one database and, if there is one, a broker."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from db.monitoring import unfinished
from revsum.export import to_json
from tests.drills.gates import VARIABLE
from tests.support.catalogue import built_from, contents
from tests.support.servers import wait_until

_HERE = Path(__file__).parent
REVSUM = (sys.executable, "-m", "revsum")


class Process:
    """Has gates of its own, and a process group that holds its children."""

    def __init__(self, command, folder, environment, shut):
        folder.mkdir()
        self._folder = folder
        self.shut(*shut)
        with (folder / "log").open("w") as log:
            self._popen = subprocess.Popen(
                command,
                env={**environment, VARIABLE: str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def shut(self, *gates):
        for gate in gates:
            (self._folder / gate).touch()

    def open(self, gate):
        (self._folder / gate).unlink()

    def waiting_at(self, gate):
        """The id of the process that has reached the gate."""
        mark = wait_until(lambda: next(self._folder.glob(f"{gate}.*"), None), f"{gate} is reached")
        return int(mark.suffix[1:])

    def let_through(self, gate):
        """Once: the gate stays shut."""
        (self._folder / f"{gate}.{self.waiting_at(gate)}").unlink()

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def events(self):
        lines = self.log.split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def logs(self, words):
        wait_until(lambda: words in self.log, f"{words!r} is logged")

    def send(self, number):
        self._popen.send_signal(number)

    def send_to_group(self, number):
        os.killpg(self._popen.pid, number)

    def exit_status(self):
        return self._popen.wait(90)

    def kill(self):
        with suppress(ProcessLookupError):
            self.send_to_group(signal.SIGKILL)
        self._popen.wait()


class Stack:
    def __init__(self, database, database_url, redis, folder):
        self.database = database
        self.redis = redis
        self.processes = []
        self._folder = folder
        self._settings = {
            "database_url": database_url,
            "broker_url": redis.url if redis else "",
            "aspects": "electronics",
            "max_words": 20,
            "min_reviews": 1,
            "sweep_seconds": 0.2,
            "retry_seconds": 0,
        }

    def start(self, *command, shut=(), **settings):
        environment = {
            **os.environ,
            **{f"REVSUM_{k.upper()}": str(v) for k, v in (self._settings | settings).items()},
            "PYTHONPATH": os.pathsep.join(map(str, (_HERE / "site", _HERE.parents[1]))),
            "OMP_NUM_THREADS": "1",
        }
        folder = self._folder / f"process-{len(self.processes)}"
        self.processes.append(Process(command, folder, environment, shut))
        return self.processes[-1]

    def revsum(self, *arguments, **options):
        return self.start(*REVSUM, *map(str, arguments), **options)

    def worker(self, **options):
        return self.revsum("worker", **options)

    def export(self, changes):
        """Write the changes as a file to ingest."""
        path = self._folder / f"export-{len(list(self._folder.glob('export-*')))}.jsonl"
        path.write_text("".join(to_json(asdict(change)) + "\n" for change in changes))
        return path

    def settle(self):
        """Wait until every product is current or failed, and return the failed ones."""
        wait_until(lambda: set(unfinished(self.database).values()) <= {"failed"}, "nothing is due")
        return list(unfinished(self.database))

    def assert_ends_as(self, changes):
        assert self.settle() == []
        assert contents(self.database) == built_from(changes)

    def close(self):
        for process in self.processes:
            process.kill()
        for process in self.processes:
            print(process.log)
            assert "made-up-secret" not in process.log
