"""The `revsum` command."""

import atexit
import gc
import io
import logging
import signal
import sys

# Imports make objects and no garbage. Scanning them was a quarter of a short command's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    from revsum.cli.commands import app
    from revsum.cli.terminal import say
    from revsum.errors import RevsumError, public_errors

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # `run` reports failed jobs itself.
    logging.getLogger("worker").addHandler(logging.NullHandler())
    # As on Ctrl-C, a running job gives its lease back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with public_errors():
            app()
    except RevsumError as error:
        say(f"revsum: {error}", stderr=True)
        sys.exit(1)
