"""How long the commands that run no model take, against importing their libraries."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from revsum import Revsum

_REPEATS = 15
_MADE_UP = ("The battery is great.", "The battery lasts all day.", "The battery died early.")
_REFERENCE = "import sqlalchemy, pydantic, typer"


def report() -> None:
    commands = {
        _REFERENCE: ["-c", _REFERENCE],
        **{
            f"revsum {each}": ["-m", "revsum", *each.split()]
            for each in ("--help", "status", "show one")
        },
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/startup.db"
        with Revsum(url) as revsum:
            revsum.ingest_records([{"product_id": "one", "text": text} for text in _MADE_UP])
            revsum.run()
        environment = {**os.environ, "REVSUM_DATABASE_URL": url}
        # An installed revsum has its bytecode, as the reference's libraries do.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for _ in range(_REPEATS):
            for name, arguments in commands.items():
                started = time.perf_counter()
                subprocess.run(
                    [sys.executable, *arguments], env=environment, capture_output=True, check=True
                )
                seconds[name].append(time.perf_counter() - started)
    for name, times in seconds.items():
        median = statistics.median(times)
        print(
            f"{name}: {median:.2f} s, {median / statistics.median(seconds[_REFERENCE]):.2f} times"
        )
