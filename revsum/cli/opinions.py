"""`opinions`."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.loading import explaining, report_problems
from revsum.cli.terminal import counted, say, unread_notice

_SIGNS = {"positive": "+", "negative": "-", "neutral": "="}


def opinions(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="- is standard input.", readable=False)
    ],
    aspects: flag.Aspects = None,
    product: flag.Product = None,
    columns: flag.Columns = None,
    rating_scale: flag.RatingScale = None,
    encoding: flag.Encoding = None,
    date_order: flag.Dates = None,
    sheet: flag.Sheet = None,
    header: flag.Header = None,
    device: flag.Device = None,
    json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """Show the opinions that are found in files' reviews. Nothing is stored."""
    from revsum.cli.progress_bars import shown_progress
    from revsum.export import to_json

    options = revsum.ReadOptions(
        product=product,
        columns=flag.parse_columns(columns),
        rating_scale=rating_scale,
        encoding=encoding,
        date_order=date_order,
        sheet=sheet,
        header=header,
    )
    with (
        explaining(),
        shown_progress() as progress,
        revsum.Revsum(device=device, progress=progress) as service,
    ):
        report = service.opinions(*files, aspects=aspects, options=options)
    if json:
        for opinion in report.opinions:
            print(to_json(opinion))
    else:
        for key, its in groupby(report.opinions, lambda each: (each.product_id, each.review_id)):
            say("\n".join((" · ".join(key), *map(_line, its))))
    say(f"Found {counted(len(report.opinions), 'opinion')}.", stderr=True)
    if report.unread_count:
        say(unread_notice(report.unread_count), stderr=True)
    report_problems(report.ingest)


def _line(opinion: revsum.ReadOpinion) -> str:
    aspects = f"  [{', '.join(opinion.aspects)}]" if opinion.aspects else ""
    hazard = "  HAZARD" if opinion.hazard else ""
    return f"  {_SIGNS[opinion.polarity]} {' '.join(opinion.text.split())}{aspects}{hazard}"
