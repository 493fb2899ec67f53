"""Run the app under uvicorn."""

import gc
import socket
import sys
from typing import Any

import uvicorn
from fastapi import FastAPI

from revsum import InputError, Revsum
from revsum.http.app import create_app
from revsum.http.connections import Connection
from revsum.http.settings import HttpSettings
from revsum.treatment import recipe_choice

_LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"uvicorn": {"level": "INFO"}},
}


def run_server(*, processes: int, access_log: bool) -> None:
    settings = HttpSettings()
    settings.check()
    # A wrong setting should stop the server now, and not be blamed on the first webhook.
    with Revsum() as service:
        database = service.database_name
    recipe_choice(None)
    _check_address(settings.host, settings.port)
    print(f"Database: {database}", file=sys.stderr)
    uvicorn.run(
        "revsum.http.server:start_app",
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=processes,
        http=Connection.configured(settings),
        ws="none",
        log_config=_LOGGING,
        access_log=access_log,
        server_header=False,
        timeout_graceful_shutdown=10,
    )


def start_app() -> FastAPI:
    """Each of the server's processes calls this."""
    app = create_app()
    # What is loaded by now lasts, so the garbage collector need not scan it between requests.
    gc.freeze()
    return app


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, TypeError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
        ) from None
