"""Lay out a trend for the template that draws it. Across is in percent, and down in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from db.trends import ENOUGH_REVIEWS, Period, well_reviewed
from revsum.http.pages.wording import counted

MOST_PERIODS = 90
_PLOT_HEIGHT, _VOLUME_HEIGHT = 140, 30
_FLOOR = _PLOT_HEIGHT + 22 + _VOLUME_HEIGHT
_WIDEST_BAR = 8
_LABEL_CHARS = 12
_AXIS_CHARS = 42
"""What fits under the chart on a phone."""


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
    middle: float = _PLOT_HEIGHT / 2
    floor: float = _FLOOR
    enough: int = ENOUGH_REVIEWS


def chart_of(periods: Sequence[Period], aspect: str) -> Chart | None:
    """For `overall`, the mean rating. For an aspect, the shares that praise and complain."""
    if not periods:
        return None
    slot, half = 100 / len(periods), _PLOT_HEIGHT / 2
    most_reviews = max(max(each.review_count for each in periods), 1)
    highest = max(max(each.shares(aspect)) for each in well_reviewed(periods))
    top = math.ceil(20 * (highest or max(max(e.shares(aspect)) for e in periods))) / 20 or 1
    columns = [
        Column(
            period=each,
            caption=_caption(each, aspect),
            x=(at + 1 / 2) * slot,
            is_thin=each.review_count < ENOUGH_REVIEWS,
            volume=max(
                _VOLUME_HEIGHT * each.review_count / most_reviews, min(each.review_count, 1)
            ),
            rating_y=each.mean_rating and _rating_y(each.mean_rating),
            praise=half * min(praise / top, 1),
            complaints=half * min(complaints / top, 1),
        )
        for at, each in enumerate(periods)
        for praise, complaints in [each.shares(aspect)]
    ]
    ticks = [(0, f"{top:.0%}"), (half, "0"), (_PLOT_HEIGHT, f"{top:.0%}")]
    if aspect == "overall":
        ticks = [(_rating_y(stars), f"{stars}★") for stars in range(1, 6)]
    return Chart(
        columns=columns,
        slot=slot,
        bar=min(0.72 * slot, _WIDEST_BAR),
        ticks=[*ticks, (_FLOOR - _VOLUME_HEIGHT, f"{most_reviews:,}"), (_FLOOR, "0")],
        labels=_labels(columns),
        links=[p for p in pairwise(columns) if all(each.rating_y is not None for each in p)],
    )


def _labels(columns: Sequence[Column]) -> list[tuple[float, str]]:
    """As many as fit, at even steps about the middle."""
    labels = [(each.x, _short(each.period.period)) for each in columns]
    fitting = _AXIS_CHARS // (max(len(name) for _, name in labels) + 2)
    step = math.ceil(len(labels) / fitting)
    return labels[(len(labels) - 1) % step // 2 :: step]


def _rating_y(stars: float) -> float:
    return _PLOT_HEIGHT * (5 - stars) / 4


def _caption(period: Period, aspect: str) -> str:
    facts = [counted(period.review_count, "review")]
    if period.mean_rating:
        facts.append(f"{period.mean_rating:.1f} stars")
    if period.review_count and (counts := period.aspects.get(aspect)):
        facts += [f"{counts.positive_count:,} praise", f"{counts.negative_count:,} complain"]
    return f"{period.period}: {', '.join(facts)}"


def _short(label: str) -> str:
    return label if len(label) <= _LABEL_CHARS else f"{label[: _LABEL_CHARS - 1]}…"
