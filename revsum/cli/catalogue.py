"""`products` and `compare`."""

from typing import Annotated

import typer

import revsum
from revsum.cli import options as flag
from revsum.cli.terminal import counted, say, say_json

_SHOWN = 25
_A_READ = 1000
_CHOICES_NAMED = 15


def products(
    search: Annotated[str, typer.Argument(help="Part of an id, name or category.")] = "",
    category: Annotated[str | None, typer.Option(help="A category's whole name.")] = None,
    aspect: Annotated[
        str | None, typer.Option(help="Only products with this aspect, sorted by its reviews.")
    ] = None,
    sort: Annotated[str, typer.Option(help="id, rating, reviews or complaints.")] = "id",
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**7, help=f"By default {_SHOWN}, and with --json all."),
    ] = None,
    offset: Annotated[int, typer.Option(min=0, max=10**9, help="How many to skip.")] = 0,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List the catalogue: by id, or the best rated, most reviewed or most complained of first."""
    chosen = {"category": category, "aspect": aspect}
    found: list[revsum.ProductOverview] = []
    with revsum.Revsum(database_url) as service:
        totals = service.catalogue_totals(search, **chosen)
        wanted = limit or (totals.product_count if json else _SHOWN)
        after: str | tuple[float | None, str] = ""
        # In parts, since on SQLite one long read would hold up every writer.
        while part := service.products(
            search,
            **chosen,
            sort=sort,
            after=after,
            offset=0 if found else offset,
            limit=min(wanted - len(found), _A_READ),
        ):
            found += part
            after = (part[-1].sort_key, part[-1].product_id)
    if json:
        say_json(found)
    elif found:
        from revsum.cli.catalogue_view import print_products

        print_products(found, totals, offset)
    if not found:
        say(_why_none(totals, category, aspect), stderr=True)
    if aspect and aspect.lower() != "overall" and totals.unsummarised_count:
        waiting = counted(totals.unsummarised_count, "product")
        say(f"Left out: {waiting} with no summary yet, and so no aspects.", stderr=True)


def compare(
    product_ids: Annotated[list[str], typer.Argument(metavar="PRODUCT...", help="Up to 8.")],
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Show products side by side: for each aspect, how many reviews praise and complain."""
    with revsum.Revsum(database_url) as service:
        comparison = service.compare(*product_ids)
    if json:
        say_json(comparison)
        return
    from revsum.cli.catalogue_view import print_comparison

    print_comparison(comparison)


def _why_none(totals: "revsum.CatalogueTotals", category: str | None, aspect: str | None) -> str:
    if totals.product_count:
        return f"The list ends after {counted(totals.product_count, 'product')}."
    for kind, asked, there in (
        ("categories", category, totals.categories),
        ("aspects", aspect and aspect.lower(), totals.aspects),
    ):
        if asked and there and asked not in there:
            named = ", ".join(list(there)[:_CHOICES_NAMED])
            return f"No product matches. The commonest {kind} are: {named}."
    return "No product matches."
