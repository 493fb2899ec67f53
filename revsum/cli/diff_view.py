"""A diff, for reading in a terminal."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from db.drafts import SummaryVersion
from revsum.cli.terminal import console, counted, named, plain, say
from revsum.diff import Diff, DiffTotals, ProductDiff, SummaryDiff

_CHANGES = {
    "changed": "changed",
    "gained": "gains text",
    "lost": "loses its text",
    "pinned": "held by its pin",
}


def print_diff(diff: Diff, *, ratings: bool) -> None:
    for product in diff.products:
        with console().capture() as captured:
            for part in _product(product, ratings):
                console().print(part)
        print("\n".join(line.rstrip() for line in captured.get().splitlines()), end="\n\n")
    if diff.products or not diff.failed:
        say(_totals(diff.totals))


def _product(product: ProductDiff, ratings: bool) -> Iterator[RenderableType]:
    title = plain(named(product.product_id, product.product_name))
    yield Text.assemble((title, "bold"), "" if product.is_changed else " · no change")
    for verb, names in (("come", product.aspects_added), ("go", product.aspects_removed)):
        if names:
            yield Text(plain(f"  Aspects that {verb}: {', '.join(names)}"))
    notable = [each for each in product.summaries if each.change in _CHANGES]
    shown = [each for each in notable if ratings or not each.rating]
    for summary in shown:
        yield from _summary(summary)
    if more := len(notable) - len(shown):
        yield Text(f"\n  And {more:,} at single star ratings. To see them: --ratings", "dim")


def _summary(summary: SummaryDiff) -> Iterator[RenderableType]:
    versions = (summary.published, summary.draft)
    stars = f" at {counted(summary.rating, 'star')}" if summary.rating else ""
    counts = " → ".join(dict.fromkeys(_counts(each) for each in versions if each))
    yield Text.assemble(
        (plain(f"\n  {summary.aspect}{stars}"), "bold"),
        f" · {_CHANGES[summary.change]}",
        (f" · {counts}", "dim"),
    )
    old, new = (plain(each.text or "").split() if each else [] for each in versions)
    sides = [("-", "red", old, new), ("+", "green", new, old)]
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for sign, colour, words, others in [("=", "", old, new)] if old == new else sides:
        if words:
            table.add_row(Text(f"  {sign}", colour), _marked(words, others, colour))
    yield table


def _counts(version: SummaryVersion) -> str:
    return f"{version.positive_count:,} praise, {version.negative_count:,} complain"


def _marked(words: list[str], others: list[str], colour: str) -> Text:
    """Colours the words that the other text lacks."""
    steps = SequenceMatcher(None, words, others, autojunk=False).get_opcodes()
    return Text(" ").join(
        Text(" ".join(words[start:end]), "" if step == "equal" else colour)
        for step, start, end, _, _ in steps
        if end > start
    )


def _totals(totals: DiffTotals) -> str:
    pinned = f", {totals.pinned:,} held by a pin" if totals.pinned else ""
    return (
        f"Products: {totals.products_changed:,} of {totals.products:,} would change\n"
        f"Summaries: {totals.changed:,} changed, {totals.same:,} the same, "
        f"{totals.gained:,} gain text, {totals.lost:,} lose it{pinned}\n"
        f"Aspects: {totals.aspects_added:,} come, {totals.aspects_removed:,} go"
    )
