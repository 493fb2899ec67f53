"""`diff`."""

from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import say, say_json


def diff(
    product_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[PRODUCT]...", help="Else a sample of 20.")
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(min=1, max=2**31, metavar="N", help="So many products, the same each time."),
    ] = None,
    ratings: Annotated[
        bool, typer.Option("--ratings", help="Print the summaries of each star rating too.")
    ] = False,
    profile: flag.Profile = None,
    aspects: flag.Aspects = None,
    max_words: flag.MaxWords = None,
    min_reviews: flag.MinReviews = None,
    prose: flag.Prose = None,
    never_quote: flag.NeverQuote = None,
    device: flag.Device = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Show what would be published beside what is. No product, text or queue is changed."""
    from revsum.cli.diff_view import print_diff
    from revsum.cli.progress_bars import shown_progress

    treatment = revsum.Treatment(
        profile=profile,
        aspects=aspects,
        max_words=max_words,
        min_reviews=min_reviews,
        prose=prose,
        never_quote=never_quote,
    )
    with (
        shown_progress() as progress,
        revsum.Revsum(database_url, device=device, progress=progress) as service,
    ):
        found = service.diff(*product_ids or (), sample=sample, treatment=treatment)
    say_json(found) if json else print_diff(found, ratings=ratings)
    if found.products and not (product_ids or sample):
        say("With no product named, at most 20 are compared. For more: --sample N", stderr=True)
    if found.totals.products_changed:
        say("Nothing was published. To publish: revsum requeue, with the same flags", stderr=True)
    for product_id, cause in found.failed.items():
        say(f"revsum: {product_id} failed: {cause}", stderr=True)
    if found.failed:
        raise typer.Exit(1)
