"""Throwaway Postgres and Redis servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import redis


class MissingProgramError(Exception):
    pass


def wait_until(condition, what, seconds=90):
    """Poll until `condition` gives something true. The limit only ends a test that is stuck."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.03)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = str(debian[-1]) if debian else shutil.which(name)
    if not found:
        raise MissingProgramError(f"{name} is not installed (Debian: postgresql, redis-server)")
    return found


def find_chromium():
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if found := shutil.which(name):
            return found
    raise MissingProgramError("Chromium is not on PATH (Debian: chromium)")


class Postgres:
    def __init__(self, durable=False):
        self._initdb, self._pg_ctl = find_program("initdb"), find_program("pg_ctl")
        self._durable = durable
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="revsum-postgres-"))
        # Postgres refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(self._initdb, "-U", "revsum", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={'on' if self._durable else 'off'}"
        self._run(self._pg_ctl, "start", "-w", "-l", str(self._folder / "log"), "-o", options)

    def stop(self):
        self._run(self._pg_ctl, "stop", "-w", "-m", "fast")

    def remove(self):
        self._run(self._pg_ctl, "stop", "-w", "-m", "immediate")
        shutil.rmtree(self._folder)

    def new_database(self, encoding="UTF8"):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return self._url(name)

    def drop_database(self, url):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _url(self, database):
        return f"postgresql://revsum:made-up-secret@127.0.0.1:{self.port}/{database}"

    def _run(self, *command):
        subprocess.run(
            [*command, "-D", str(self._folder / "data")],
            user=self._user,
            cwd=self._folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )


class Redis:
    def __init__(self):
        self._program = find_program("redis-server")
        self.port = free_port()
        self.url = f"redis://:made-up-secret@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, socket_timeout=5)
        self.start()

    def start(self, *more):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", *more]
        self._process = subprocess.Popen(
            [self._program, *options, "--requirepass", "made-up-secret"], stdout=subprocess.DEVNULL
        )
        wait_until(lambda: listens(self.port), "Redis listens")

    def stop(self):
        self.client.close()
        self._process.kill()
        self._process.wait()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)
