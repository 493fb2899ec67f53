"""Lay out a trend for the template that draws it. Across is in percent, and down in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from db.trends import ENOUGH_REVIEWS, Period, well_reviewed
from revsum.http.pages.wording import counted

PLOT_HEIGHT, VOLUME_HEIGHT = 140, 30
_WIDEST_BAR = 8
_LABEL_CHARS = 12


@dataclass(frozen=True, kw_only=True, slots=True)
class Column:
    period: Period
    caption: str
    x: float
    """Of its middle."""
    is_thin: bool
    volume: float
    rating_y: float | None
    praise: float
    complaints: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Chart:
    columns: Sequence[Column]
    slot: float
    bar: float
    ticks: Sequence[tuple[float, str]]
    labels: Sequence[tuple[float, str]]
    links: Sequence[tuple[Column, Column]]
    """Neighbours that both have a rating. A gap stays a gap."""
    most_reviews: int


def chart_of(periods: Sequence[Period], aspect: str) -> Chart:
    """For `overall`, the mean rating. For an aspect, the shares that praise and complain."""
    slot, half = 100 / len(periods), PLOT_HEIGHT / 2
    most_reviews = max(max(each.review_count for each in periods), 1)
    highest = max(max(each.shares(aspect)) for each in well_reviewed(periods))
    top = math.ceil(20 * (highest or max(max(e.shares(aspect)) for e in periods))) / 20 or 1
    columns = [
        Column(
            period=each,
            caption=_caption(each, aspect),
            x=(at + 1 / 2) * slot,
            is_thin=each.review_count < ENOUGH_REVIEWS,
            volume=max(VOLUME_HEIGHT * each.review_count / most_reviews, min(each.review_count, 1)),
            rating_y=each.mean_rating and _rating_y(each.mean_rating),
            praise=half * min(praise / top, 1),
            complaints=half * min(complaints / top, 1),
        )
        for at, each in enumerate(periods)
        for praise, complaints in [each.shares(aspect)]
    ]
    ticks = [(0, f"{top:.0%}"), (half, "0"), (PLOT_HEIGHT, f"{top:.0%}")]
    if aspect == "overall":
        ticks = [(_rating_y(stars), f"{stars}★") for stars in range(1, 6)]
    labelled = sorted({0, (len(columns) - 1) // 2, len(columns) - 1})
    return Chart(
        columns=columns,
        slot=slot,
        bar=min(0.72 * slot, _WIDEST_BAR),
        ticks=ticks,
        labels=[(columns[at].x, _short(periods[at].period)) for at in labelled],
        links=[p for p in pairwise(columns) if all(each.rating_y is not None for each in p)],
        most_reviews=most_reviews,
    )


def _rating_y(stars: float) -> float:
    return PLOT_HEIGHT * (5 - stars) / 4


def _caption(period: Period, aspect: str) -> str:
    facts = [counted(period.review_count, "review")]
    if period.mean_rating:
        facts.append(f"{period.mean_rating:.1f} stars")
    if period.review_count and (counts := period.aspects.get(aspect)):
        facts += [f"{counts.positive_count:,} praise", f"{counts.negative_count:,} complain"]
    return f"{period.period}: {', '.join(facts)}"


def _short(label: str) -> str:
    return label if len(label) <= _LABEL_CHARS else f"{label[: _LABEL_CHARS - 1]}…"
