"""`alerts`, `acknowledge` and `trends`."""

from typing import Annotated, Literal

import typer

import revsum
from revsum.alert_wording import rates
from revsum.cli import options as flag
from revsum.cli.terminal import named, say, say_json

_IDS_SHOWN = 5
_WHY_NONE = (
    "They are found when a product is summarised. For products that an older release summarised, "
    "run: revsum requeue --outdated"
)


def alerts(
    product_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[PRODUCT]...", help="All, if none is named.")
    ] = None,
    kind: Annotated[Literal["safety", "rising"] | None, typer.Option(help="One kind.")] = None,
    acknowledged: Annotated[
        bool | None, typer.Option("--acknowledged/--open", help="Only those. By default, both.")
    ] = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """List reports of a hazard, and complaints that have grown."""
    with revsum.Revsum(database_url) as service:
        found = service.alerts(*product_ids or (), kind=kind, acknowledged=acknowledged)
    if json:
        say_json(found)
        return
    for each in found:
        topic = f"“{each.topic}”" if each.is_new_topic and each.quote else each.topic
        say(f"{each.kind.upper()} · {named(each.product_id, each.product_name)} · {topic}")
        say(f"  {rates(each)}")
        if each.quote and not each.is_new_topic:
            say(f"  “{' '.join(each.quote.split())}”")
        more = each.review_count - _IDS_SHOWN
        rest = f" and {more:,} more" if more > 0 else ""
        say(f"  Reviews: {', '.join(each.review_ids[:_IDS_SHOWN])}{rest}")
        state = f"acknowledged on {each.acknowledged_at.date()}" if each.acknowledged_at else "open"
        say(f"  Alert {each.alert_id}, {state}\n")
    if not found:
        say("No alerts." if kind is None and acknowledged is None else "No such alerts.")
        say(_WHY_NONE, stderr=True)


def acknowledge(
    alert_id: Annotated[str, typer.Argument(metavar="ALERT", help="Its id, from: revsum alerts")],
    undo: Annotated[bool, typer.Option("--undo", help="Reopen it.")] = False,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Mark an alert as seen. New reviews may reopen it."""
    with revsum.Revsum(database_url) as service:
        alert = service.acknowledge(alert_id, undo=undo)
    if json:
        say_json(alert)
    else:
        say(f"{'Reopened' if undo else 'Acknowledged'}: {alert.product_id}, {alert.topic}.")


def trends(
    product_id: Annotated[str, typer.Argument(metavar="PRODUCT")],
    aspect: flag.Aspect = None,
    by: Annotated[
        Literal["day", "week", "month", "year", "version"] | None,
        typer.Option(help="By default, what suits the reviews' dates."),
    ] = None,
    database_url: flag.DatabaseUrl = None,
    json: flag.Json = False,
) -> None:
    """Chart a product's rating, praise and complaints over time."""
    with revsum.Revsum(database_url) as service:
        trend = service.trends(product_id, aspect=aspect, by=by)
    if json:
        say_json(trend)
        return
    from revsum.cli.trend_view import print_trend

    print_trend(trend, aspect and aspect.lower())
