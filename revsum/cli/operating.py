"""`worker`, `status`, `failed`, `requeue` and `db upgrade`."""

from __future__ import annotations

import os
import socket
from textwrap import indent
from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.status_view import status_lines
from revsum.cli.terminal import counted, named, say, say_json
from revsum.errors import InputError, NotFoundError


def worker(
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
) -> None:
    """Summarise what is due until stopped: under Celery, or with no broker by polling."""
    from worker.process.service import run_worker

    # The model process is started afresh, and reads its settings from the environment.
    flags = {"DEVICE": device, "DATABASE_URL": database_url, "BROKER_URL": broker_url}
    os.environ.update({f"REVSUM_{name}": value for name, value in flags.items() if value})
    with revsum.Revsum() as service:
        service.status()
    run_worker()


def status(
    check_host: Annotated[
        bool, typer.Option("--check-host", help="Exit with 1 unless a worker here can work.")
    ] = False,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Count products by state, and list live workers, running jobs and failed attempts."""
    with revsum.Revsum(database_url) as service:
        found = service.status()
    say_json(found) if json else say("\n".join(status_lines(found)))
    if check_host:
        host = socket.gethostname()
        able = {each.name.rpartition(":")[0] for each in found.workers if not each.problem}
        if host not in able:
            raise NotFoundError(f"No worker on {host} is alive and able to work. See its log.")


def failed(
    traceback: Annotated[bool, typer.Option("--traceback", help="Print tracebacks too.")] = False,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List the products that have used up their attempts."""
    with revsum.Revsum(database_url) as service:
        failures = service.failed()
        is_retrying = bool(service.retries(limit=1))
    if json:
        say_json(failures)
        return
    for each in failures:
        when = f"{each.failed_at:%Y-%m-%d %H:%M:%S} UTC"
        say(
            f"{named(each.product_id, each.product_name)}: {counted(each.attempts, 'attempt')}, "
            f"the last at {when} on {each.worker}"
        )
        say(indent((traceback and each.traceback) or each.cause, "  "))
    hint = "--traceback shows more. To try again: revsum requeue --failed"
    say(hint if failures else "No product has failed.", stderr=bool(failures))
    if is_retrying:
        say("Some have failed an attempt and will be tried again: revsum status", stderr=True)


def requeue(
    product_ids: Annotated[list[str] | None, typer.Argument(metavar="[PRODUCT]...")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Those out of attempts.")] = False,
    outdated: Annotated[
        bool, typer.Option("--outdated", help="Those made by other models.")
    ] = False,
    every: Annotated[bool, typer.Option("--all", help="Every product.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, max=2**31, help="At most this many.")] = None,
    profile: flag.Profile = None,
    aspects: flag.Aspects = None,
    max_words: flag.MaxWords = None,
    min_reviews: flag.MinReviews = None,
    prose: flag.Prose = None,
    never_quote: flag.NeverQuote = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
    json: flag.Json = False,
) -> None:
    """Queue products to be summarised again."""
    if not (product_ids or failed or outdated or every):
        raise InputError("Name the products to requeue, or pass --failed, --outdated or --all.")
    treatment = revsum.Treatment(
        profile=profile,
        aspects=aspects,
        max_words=max_words,
        min_reviews=min_reviews,
        prose=prose,
        never_quote=never_quote,
    )
    with revsum.Revsum(database_url, broker_url=broker_url) as service:
        requeued = service.requeue(
            *product_ids or (),
            failed=failed,
            outdated=outdated,
            every=every,
            limit=limit,
            treatment=treatment,
        )
    say_json({"requeued": requeued}) if json else say(
        f"Requeued {counted(len(requeued), 'product')}."
    )


def upgrade(database_url: flag.DatabaseUrl = None) -> None:
    """Create or migrate the tables. SQLite does this by itself."""
    with revsum.Revsum(database_url) as service:
        service.upgrade_database()
    say("The tables are up to date.", stderr=True)
