"""A trend, for reading in a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from db.trends import ENOUGH_REVIEWS, Period, Trend, well_reviewed
from revsum.cli.terminal import console, counted, named, plain

_BAR = 20
_LEVELS = "▁▂▃▄▅▆▇█"
_SPARK_PERIODS = 53


def print_trend(trend: Trend, aspect: str | None) -> None:
    with console().capture() as captured:
        for part in _parts(trend, aspect):
            console().print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _parts(trend: Trend, aspect: str | None) -> Iterator[RenderableType]:
    title = (named(trend.product_id, trend.product_name), aspect, f"by {trend.by}")
    yield Text(plain(" · ".join(filter(None, title))) + "\n", style="bold")
    missing = "version" if trend.by == "version" else "date"
    if not trend.periods:
        yield Text(f"No review has a {missing}, so there is no trend to draw.")
    elif aspect and aspect != "overall":
        yield _aspect_chart(trend, aspect)
    else:
        yield _rating_chart(trend)
        if trend.aspects and not aspect and len(trend.periods) > 1:
            yield from _sparklines(trend)
    if any(0 < each.review_count < ENOUGH_REVIEWS for each in trend.periods):
        yield Text(f"\n* Fewer than {ENOUGH_REVIEWS} reviews, so mostly chance.", style="dim")
    if count := trend.left_out_count:
        verb = "is" if count == 1 else "are"
        yield Text(f"{counted(count, 'review')} with no {missing} {verb} left out.")
    if trend.is_behind:
        yield Text("An update is waiting: new reviews' opinions are not counted yet.", "yellow")


def _table(trend: Trend, *headings: str) -> Table:
    """Its last column is for a bar."""
    table = Table(box=None, header_style="dim")
    table.add_column("week of" if trend.by == "week" else trend.by, overflow="fold")
    for heading in ("reviews", "rating", *headings):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    return table


def _cells(period: Period) -> tuple[Text, str, str]:
    mark = "*" if 0 < period.review_count < ENOUGH_REVIEWS else " "
    rating = f"{period.mean_rating:.1f}" if period.mean_rating else "-"
    return Text(plain(period.period)), f"{mark}{period.review_count:,}", rating


def _rating_chart(trend: Trend) -> Table:
    table = _table(trend)
    for each in trend.periods:
        table.add_row(*_cells(each), Text(_bar(each.mean_rating or 0, 5, "█"), "yellow"))
    return table


def _aspect_chart(trend: Trend, aspect: str) -> Table:
    """The two sides differ in shape as well as in colour."""
    table = _table(trend, "praise", "complain")
    top = max(sum(each.shares(aspect)) for each in well_reviewed(trend.periods))
    for each in trend.periods:
        counts, (praise, complaints) = each.aspects[aspect], each.shares(aspect)
        figures = (
            f"{counts.positive_count:,} {praise:>4.0%}" if each.review_count else "-",
            f"{counts.negative_count:,} {complaints:>4.0%}" if each.review_count else "-",
        )
        full = max(top, praise + complaints)
        bars = (_bar(complaints, full, "░"), "red"), (_bar(praise, full, "█"), "green")
        table.add_row(*_cells(each), *figures, Text.assemble(*bars))
    return table


def _sparklines(trend: Trend) -> Iterator[RenderableType]:
    periods = trend.periods[-_SPARK_PERIODS:]
    span = plain(f"{periods[0].period} to {periods[-1].period}")
    table = Table(box=None, show_header=False)
    table.add_column(overflow="fold")
    table.add_column(no_wrap=True)
    for aspect in trend.aspects:
        if top := max(each.shares(aspect)[1] for each in well_reviewed(periods)):
            line = Text(_sparkline(periods, aspect, top), "red")
            table.add_row(Text(plain(aspect)), line, f"{_LEVELS[-1]} {top:.0%}")
    if table.rows:
        yield Text(f"\nShare of reviews that complain, {span}", style="bold")
        yield table
        yield Text("For an aspect's figures, add --aspect NAME.", style="dim")


def _sparkline(periods: Sequence[Period], aspect: str, top: float) -> str:
    """A period with no reviews is a gap."""
    return "".join(
        _LEVELS[round((len(_LEVELS) - 1) * min(each.shares(aspect)[1] / top, 1))]
        if each.review_count
        else " "
        for each in periods
    )


def _bar(value: float, full: float, cell: str) -> str:
    return cell * max(round(_BAR * value / full), 1) if value else ""
