"""A product, or one of its summaries, for reading in a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from db.results import Product, Summary
from revsum.cli.terminal import console, counted, named, plain, unread_notice

_BAR = 20
_MARKS = {"positive": ("+", "green"), "negative": ("-", "red"), "neutral": ("=", "dim")}
_QUOTES_SHOWN = 2
_PINS = {None: "", "earlier": " (Pinned.)", "own": " (Edited by the shop.)"}
_NO_TEXT: dict[str | None, str] = {
    "too_few_reviews": "Too little to go on",
    "nothing_quotable": "Too little to go on: no opinion is fit to quote",
    "hidden": "Hidden. See: revsum hidden",
    "left_out": "Every sentence is left out. See: revsum sentences",
    "withheld": "Waiting to be rewritten",
}
_STATES = {
    "due": "An update is waiting. Start a worker, or: revsum run",
    "running": "An update is running.",
    "failed": "The last update failed. See: revsum failed",
}


def print_product(product: Product) -> None:
    _print(_overview(product))


def print_summary(product: Product, summary: Summary) -> None:
    _print(_detail(product, summary))


def print_product_list(products: Sequence[Product]) -> None:
    for product in products:
        if overall := product.summary():
            notices = _notice(product, overall) if overall.unread_count else ()
            _print(iter([_heading(product, overall), *notices, _indented(_text(overall))]))


def _print(parts: Iterator[RenderableType]) -> None:
    with console().capture() as captured:
        for part in parts:
            console().print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), end="\n\n")


def _overview(product: Product) -> Iterator[RenderableType]:
    overall = product.summary()
    if overall is None:
        title = named(product.product_id, product.name)
        yield Text(plain(f"{title} has no summaries yet. {_STATES.get(product.state, '')}"))
        return
    yield _heading(product, overall)
    yield from _notice(product, overall)
    yield Padding(_text(overall), (1, 2, 1, 2))

    by_stars = {stars: product.summary(rating=stars) for stars in range(5, 0, -1)}
    if most := max(each.review_count if each else 0 for each in by_stars.values()):
        for stars, summary in by_stars.items():
            count = summary.review_count if summary else 0
            bar = "█" * max(round(_BAR * count / most), min(count, 1))
            label = "★" * stars + "☆" * (5 - stars)
            yield Text.assemble(f"  {label}  ", (bar.ljust(_BAR), "yellow"), f" {count:>6,}")

    aspects = [each for each in product.summaries if each.aspect != "overall" and not each.rating]
    width = max((len(each.aspect) for each in aspects), default=0)
    for summary in sorted(aspects, key=lambda each: -each.review_count):
        name = (plain(summary.aspect).ljust(width), "bold")
        yield Text.assemble("\n  ", name, "  ", _balance(summary), "  ", _counts(summary))
        if summary.text:
            yield _indented(_text(summary), 4)


def _detail(product: Product, summary: Summary) -> Iterator[RenderableType]:
    yield _heading(product, summary)
    yield from _notice(product, summary)
    yield Text.assemble("  ", _balance(summary), "  ", _counts(summary))
    yield Padding(_text(summary), (1, 2, 0, 2))

    if points := [point for point in summary.key_points if point.text]:
        yield Text("\nKey points, with how many reviews make each", style="bold")
        table = Table.grid(padding=(0, 1))
        table.add_column()
        table.add_column(justify="right")
        for point in points:
            mark = Text(*_MARKS[point.polarity])
            table.add_row(mark, f"{point.review_count:,}", Text(plain(point.text or "")))
        yield _indented(table)
    if summary.citations:
        yield Text("\nEvidence, a sample for each sentence", style="bold")
    for (_, sentence, count), cited in groupby(
        summary.citations, lambda each: (each.position, each.sentence, each.review_count)
    ):
        behind = f" ({counted(count, 'review')})" if count else ""
        yield _indented(Text.assemble(plain(sentence), (behind, "dim")))
        for citation in list(cited)[:_QUOTES_SHOWN]:
            quote = " ".join(citation.quote.split())
            yield _indented(Text(plain(f"{citation.review_id}: “{quote}”"), style="dim"), 4)
    if summary.support_score is not None:
        scores = {
            "sentiment": summary.sentiment_score,
            "ROUGE-1 recall": summary.rouge1_recall,
            "ROUGE-2 recall": summary.rouge2_recall,
            "support": summary.support_score,
        }
        shown = [f"{name} {value:.2f}" for name, value in scores.items() if value is not None]
        yield Text(f"\n{' · '.join(shown)} · profile {summary.profile}", style="dim")


def _heading(product: Product, summary: Summary) -> Text:
    title = [named(product.product_id, product.name)]
    if summary.aspect != "overall":
        title.append(summary.aspect)
    facts = counted(summary.review_count, "review")
    if summary.rating:
        title.append(counted(summary.rating, "star"))
    elif summary.mean_rating is not None:
        facts += f" · {summary.mean_rating:.1f} out of 5"
    return Text.assemble((plain(" · ".join(title)), "bold"), f" · {facts}")


def _notice(product: Product, summary: Summary) -> Iterator[Text]:
    if product.state in _STATES:
        yield Text(_STATES[product.state], style="yellow")
    if summary.unread_count and summary.no_text_reason != "not_english":
        yield Text(unread_notice(summary.unread_count), style="dim")


def _text(summary: Summary) -> Text:
    if summary.text:
        return Text.assemble(plain(summary.text), (_PINS[summary.pin], "dim"))
    if summary.no_text_reason == "not_english":
        return Text(unread_notice(summary.unread_count), style="dim")
    return Text(f"({_NO_TEXT[summary.no_text_reason]}.)", style="dim")


def _balance(summary: Summary) -> Text:
    """The two sides differ in shape as well as in colour."""
    praise, complaint = summary.positive_count, summary.negative_count
    if not praise + complaint:
        return Text("·" * _BAR, style="dim")
    cells = round(_BAR * praise / (praise + complaint))
    cells = min(max(cells, min(praise, 1)), _BAR - min(complaint, 1))
    return Text.assemble(("█" * cells, "green"), ("░" * (_BAR - cells), "red"))


def _counts(summary: Summary) -> str:
    return (
        f"{counted(summary.review_count, 'review')}: "
        f"{summary.positive_count:,} praise, {summary.negative_count:,} complain"
    )


def _indented(part: RenderableType, columns: int = 2) -> Padding:
    return Padding(part, (0, 2, 0, columns))
