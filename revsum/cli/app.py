"""The `revsum` command."""

import atexit
import errno
import gc
import io
import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

# Imports make objects and no garbage. Scanning them was a quarter of a short command's time.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_TIDYING_SECONDS = 2
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _patient_interrupt())
    try:
        with public_errors(), _writing():
            app()
    except RevsumError as error:
        say(f"revsum: {error}", stderr=True)
        sys.exit(1)


def _patient_interrupt() -> Callable[..., None]:
    """A Ctrl-C right after another must not interrupt the giving back of leases."""
    deaf_until = 0.0

    def interrupt(*_: object) -> None:
        nonlocal deaf_until
        if time.monotonic() >= deaf_until:
            deaf_until = time.monotonic() + _TIDYING_SECONDS
            raise KeyboardInterrupt

    return interrupt


@contextmanager
def _writing() -> Iterator[None]:
    """Reports a full disk, which short output meets only when it is flushed."""
    try:
        try:
            yield
        finally:
            # A process may have been started with no standard output.
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in (*_NO_ROOM, errno.EPIPE):
            raise
        # Otherwise Python tries the rest again as it exits.
        with suppress(OSError):
            sys.stdout.close()
        if error.errno == errno.EPIPE:
            sys.exit(1)
        sys.exit(
            f"revsum: Cannot write {error.filename or 'the output'}: {error.strerror}. It is "
            "incomplete. Free some space, or write elsewhere."
        )
