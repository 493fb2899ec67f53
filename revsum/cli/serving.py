"""`serve`."""

import os
from typing import Annotated

import typer

from revsum.cli import options as flag


def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="8000 by default.")] = None,
    host: Annotated[
        str | None, typer.Option(help="127.0.0.1 by default. Others need REVSUM_API_TOKEN.")
    ] = None,
    processes: Annotated[int, typer.Option(min=1, max=256, help="One can use one core.")] = 1,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log every request.")] = False,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
) -> None:
    """Serve the HTTP API and the pages. Summarising is left to `revsum worker`."""
    from revsum.http.server import run_server

    # The server's processes read their settings from the environment.
    flags = {"HOST": host, "PORT": port, "DATABASE_URL": database_url, "BROKER_URL": broker_url}
    os.environ.update(
        {f"REVSUM_{k}": str(value) for k, value in flags.items() if value is not None}
    )
    run_server(processes=processes, access_log=access_log)
