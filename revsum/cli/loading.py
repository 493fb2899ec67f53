"""`run` and `ingest`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import revsum
from producer.errors import UnsettledError
from revsum.cli import ingest_view
from revsum.cli import options as flag
from revsum.cli.terminal import counted, say, say_json
from revsum.errors import InputError, NotFoundError

INCOMPLETE = 3
"""The exit status when some rows were rejected or a file was cut short, and the rest loaded."""

_SHOWN_IN_FULL = 3
_SHOWN = 20


def load(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="- is standard input.", readable=False),
    ] = None,
    profile: flag.Profile = None,
    aspects: flag.Aspects = None,
    max_words: flag.MaxWords = None,
    min_reviews: flag.MinReviews = None,
    prose: flag.Prose = None,
    never_quote: flag.NeverQuote = None,
    product: flag.Product = None,
    replace: flag.Replace = False,
    columns: flag.Columns = None,
    rating_scale: flag.RatingScale = None,
    encoding: flag.Encoding = None,
    date_order: flag.Dates = None,
    sheet: flag.Sheet = None,
    header: flag.Header = None,
    rejects: flag.Rejects = None,
    dry_run: flag.DryRun = False,
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    broker_url: flag.BrokerUrl = None,
    json: flag.Json = False,
) -> None:
    """Serves both commands, which take the same flags."""
    from revsum.cli.progress_bars import shown_progress

    files, is_run = files or [], context.info_name == "run"
    if not files and (dry_run or not is_run):
        raise InputError("Name a file of reviews, or - for standard input.")
    treatment = revsum.Treatment(
        profile=profile,
        aspects=aspects,
        max_words=max_words,
        min_reviews=min_reviews,
        prose=prose,
        never_quote=never_quote,
    )
    options = revsum.ReadOptions(
        product=product,
        columns=flag.parse_columns(columns),
        rating_scale=rating_scale,
        encoding=encoding,
        date_order=date_order,
        sheet=sheet,
        header=header,
    )
    if dry_run:
        with explaining():
            preview = revsum.Revsum(database_url).preview(*files, options=options, rejects=rejects)
        say_json(preview) if json else say("\n".join(ingest_view.preview_lines(preview)))
        report_problems(preview.report)
        return

    with explaining(), shown_progress() as progress:
        service = revsum.Revsum(
            database_url, broker_url=broker_url, device=device, progress=progress
        )
        context.with_resource(service)
        action = service.run if is_run else service.ingest
        report = action(
            *files, treatment=treatment, options=options, replace=replace, rejects=rejects
        )
    # By default it is in the current folder, so a command from another folder fills a second one.
    say(f"Database: {service.database_name}", stderr=True)
    if isinstance(report, revsum.RunReport):
        _print_run(service, report, json=json)
    else:
        say_json(report) if json else say("\n".join(ingest_view.report_lines(report)))
        report_problems(report)


@contextmanager
def explaining() -> Iterator[None]:
    """Add the command that settles an unclear file, and say what an interruption left stored."""
    try:
        yield
    except InputError as error:
        if not isinstance(error.__cause__, UnsettledError):
            raise
        name, *arguments = sys.argv[1:]
        # What follows a double dash would be taken for files.
        end = arguments.index("--") if "--" in arguments else len(arguments)
        arguments[end:end] = error.__cause__.flags
        command = shlex.join(["revsum", name, *arguments])
        raise InputError(f"{error}\nIf that is right, run:\n  {command}") from None
    except (KeyboardInterrupt, SystemExit) as stop:
        for note in getattr(stop, "__notes__", ()):
            say(note, stderr=True)
        raise


def _print_run(service: revsum.Revsum, report: revsum.RunReport, *, json: bool) -> None:
    from revsum.cli.product_view import print_product, print_product_list

    product_ids = report.ingest.product_ids if report.ingest else report.refreshed
    if report.ingest:
        say("\n".join(ingest_view.report_lines(report.ingest)), stderr=True)
    if report.refreshed:
        say(f"Summarised {counted(len(report.refreshed), 'product')}.\n", stderr=True)
    elif not report.failed:
        say("Everything was already up to date.\n", stderr=True)

    if json:
        say_json({**asdict(report), "products": _existing(service, product_ids)})
    elif len(product_ids) <= _SHOWN_IN_FULL:
        for product in _existing(service, product_ids):
            print_product(product)
    else:
        print_product_list(_existing(service, product_ids[:_SHOWN]))
        more = (
            f"{len(product_ids) - _SHOWN:,} more not shown. " if len(product_ids) > _SHOWN else ""
        )
        say(f"{more}For aspects and evidence: revsum show PRODUCT", stderr=True)

    for product_id, cause in report.failed.items():
        say(f"Could not summarise {product_id}: {cause}", stderr=True)
    if report.ingest:
        report_problems(report.ingest, 1 if report.failed else INCOMPLETE)
    if report.failed:
        raise typer.Exit(1)


def _existing(service: revsum.Revsum, product_ids: Sequence[str]) -> list[revsum.Product]:
    """A file of deletions names products that are now gone."""
    products = []
    for product_id in product_ids:
        with suppress(NotFoundError):
            products.append(service.show(product_id))
    return products


def report_problems(report: revsum.IngestReport, status: int = INCOMPLETE) -> None:
    for warning in report.warnings:
        say(f"Warning: {warning}", stderr=True)
    if not report.complete:
        say("\n".join(ingest_view.problem_lines(report)), stderr=True)
        raise typer.Exit(status)
