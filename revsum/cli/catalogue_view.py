"""The catalogue, and products side by side, for reading in a terminal."""

from collections.abc import Sequence

from rich.table import Column, Table
from rich.text import Text

from db.comparing import Comparison
from db.listing import CatalogueTotals
from db.overviews import ProductOverview
from revsum.cli.terminal import console, counted, named, plain, say

_SIDE_BY_SIDE = 4


def print_products(products: Sequence[ProductOverview], totals: CatalogueTotals, skip: int) -> None:
    aspect = products[0].aspect
    on_aspect = aspect != "overall"
    numbers = ["Reviews", *(["Mention"] if on_aspect else []), "Rating", "Praise", "Complain"]
    has_categories = len({each.category for each in products}) > 1
    table = _table(["Product", *(["Category"] if has_categories else [])], numbers)
    for each in products:
        table.add_row(
            plain(named(each.product_id, each.name)),
            *([plain(each.category or "")] if has_categories else []),
            f"{each.review_count:,}",
            *([f"{each.aspect_review_count:,}"] if on_aspect else []),
            _stars(each.aspect_mean_rating if on_aspect else each.mean_rating),
            _share(each.positive_count, each),
            _share(each.negative_count, each),
        )
    console().print(table)

    last, reviews = skip + len(products), counted(totals.review_count, "review")
    behind = f"{reviews} on {aspect}" if on_aspect else f"{reviews} summarised"
    say(f"\n{skip + 1:,}–{last:,} of {counted(totals.product_count, 'product')}, with {behind}.")
    if on_aspect:
        say(f"Rating, praise and complaints are of the reviews that mention {aspect}.")
    elif totals.unsummarised_count:
        say(f"Not summarised yet: {counted(totals.unsummarised_count, 'product')}.")
    if last < totals.product_count:
        say(f"For the next, add: --offset {last}", stderr=True)


def print_comparison(comparison: Comparison) -> None:
    for start in range(0, len(comparison.products), _SIDE_BY_SIDE):
        these = slice(start, start + _SIDE_BY_SIDE)
        products = comparison.products[these]
        table = _table([""], [])
        for each in products:
            table.add_column(plain(named(each.product_id, each.name)), overflow="fold")
        table.add_row("reviews", *(f"{each.review_count:,}" for each in products))
        table.add_row("rating", *(_stars(each.mean_rating) for each in products))
        table.add_row(
            "overall",
            *(_sides(each.positive_count, each.negative_count, each) for each in products),
        )
        for row in comparison.aspects:
            cells = [
                _sides(its.positive_count, its.negative_count, each) if its.review_count else ""
                for its, each in zip(row.products[these], products, strict=True)
            ]
            if any(cells):
                table.add_row(plain(row.aspect), *cells)
        console().print(table)
        say("")
    say("Reviews that praise (+) and complain (-), and their share of the product's reviews.")
    say("On an aspect, one review can count on both sides.")


def _table(words: Sequence[str], numbers: Sequence[str]) -> Table:
    return Table(
        *(Column(name, overflow="fold") for name in words),
        *(Column(name, justify="right", no_wrap=True) for name in numbers),
        box=None,
        pad_edge=False,
    )


def _stars(rating: float | None) -> str:
    return "-" if rating is None else f"{rating:.1f}"


def _share(count: int | None, product: ProductOverview) -> str:
    return "-" if count is None else f"{count:,} ({count / product.review_count:.0%})"


def _sides(praise: int | None, complaints: int | None, product: ProductOverview) -> Text:
    if product.updated_at is None:
        return Text("no summary", style="dim")
    good, bad = _share(praise, product), _share(complaints, product)
    return Text.assemble((f"+ {good}", "green"), "\n", (f"- {bad}", "red"))
