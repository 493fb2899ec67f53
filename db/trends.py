"""A product's ratings, praise and complaints, period by period. Hidden reviews are left out."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.tables import hides, opinions, products, reviews, summaries, work

TrendUnit = Literal["day", "week", "month", "year", "version"]

MAX_PERIODS = 10_000
_READABLE_PERIODS, _FEW_PERIODS = 60, 12
ENOUGH_REVIEWS = 10
"""A share or a mean of fewer is mostly chance."""
_CALENDAR: Sequence[TrendUnit] = ("day", "week", "month", "year")
_SQLITE_STARTS = {
    "day": (),
    "week": ("weekday 0", "-6 days"),
    "month": ("start of month",),
    "year": ("start of year",),
}
_LABEL_LENGTHS = {"month": len("2024-01"), "year": len("2024")}


class TooManyPeriodsError(Exception):
    """The dates lie too far apart for the unit."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class AspectCounts:
    positive_count: int
    """The period's reviews that praise the aspect."""
    negative_count: int
    """Those that complain of it. One review may do both."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Period:
    period: str
    """A day or a week's Monday (`2024-01-29`), a month (`2024-01`), a year, or a version."""
    review_count: int
    """All its reviews, whatever they mention."""
    mean_rating: float | None
    """None if none of them is rated."""
    aspects: Mapping[str, AspectCounts]
    """By the aspect's name."""

    def shares(self, aspect: str) -> tuple[float, float]:
        """Of its reviews, those that praise the aspect and those that complain."""
        counts = self.aspects.get(aspect)
        if not (counts and self.review_count):
            return 0, 0
        return counts.positive_count / self.review_count, counts.negative_count / self.review_count


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Trend:
    product_id: str
    """The product that it is about."""
    product_name: str | None
    """Its name, if it has one."""
    by: TrendUnit
    """What a period is. Days begin at midnight UTC."""
    aspects: tuple[str, ...]
    """All the product's aspects, the most mentioned first."""
    periods: tuple[Period, ...]
    """The oldest first, including those with no reviews."""
    left_out_count: int
    """The reviews that have no date, or by version no version."""
    has_versions: bool
    """Some review names a version."""
    is_behind: bool
    """An update is waiting, so the newest reviews' praise and complaints are not counted yet."""


def well_reviewed(periods: Sequence[Period]) -> Sequence[Period]:
    """Those to scale a chart by: one review out of one would flatten every other bar."""
    return [each for each in periods if each.review_count >= ENOUGH_REVIEWS] or periods


def read_trend(
    database: Database, product_id: str, aspect: str | None, by: TrendUnit | None
) -> Trend | None:
    """With an aspect, only its counts; with `overall`, none. With no unit, one that suits."""
    hidden = sa.select(hides.c.review_id).filter_by(product_id=product_id)
    shown = (reviews.c.product_id == product_id) & reviews.c.review_id.not_in(hidden)
    dates = reviews.c.created_at
    extent = sa.select(sa.func.min(dates), sa.func.max(dates), sa.func.count(dates))
    with database.read() as connection:
        product = connection.execute(
            sa.select(products.c.name, work.c.due_since)
            .join_from(products, work, products.c.product_id == work.c.product_id)
            .where(products.c.product_id == product_id)
        ).first()
        if product is None:
            return None
        first, last, dated, versioned = connection.execute(
            extent.add_columns(sa.func.count(reviews.c.version)).where(shown)
        ).one()
        days = (first.date(), last.date()) if dated else None
        by = by or ("version" if versioned and not days else _suiting(days, dated))
        if days and by != "version" and len(_numbers(by, *days)) > MAX_PERIODS:
            raise TooManyPeriodsError(f"{days[0]} to {days[1]}")

        period = _period(database.is_sqlite, by).label("period")
        rated = sa.select(period, sa.func.count(), sa.func.avg(reviews.c.rating)).where(shown)
        totals = {key: rest for key, *rest in connection.execute(rated.group_by("period"))}
        names = _aspects(connection, product_id)
        counted = [name for name in names if aspect in (None, name)]
        sides: defaultdict[str, dict[str, AspectCounts]] = defaultdict(dict)
        if counted:
            query = _sides(period).where(shown, opinions.c.aspect.in_(counted))
            for key, name, praise, complaints in connection.execute(query):
                sides[key][name] = AspectCounts(positive_count=praise, negative_count=complaints)

    left_out, _ = totals.pop(None, (0, None))
    if by == "version":
        keys = sorted(totals, key=_natural_order)
    else:
        keys = [_start(by, number).isoformat() for number in _numbers(by, *days)] if days else []
    silent = dict.fromkeys(counted, AspectCounts(positive_count=0, negative_count=0))
    return Trend(
        product_id=product_id,
        product_name=product.name,
        by=by,
        aspects=tuple(names),
        periods=tuple(
            Period(
                period=key[: _LABEL_LENGTHS.get(by)],
                review_count=count,
                mean_rating=mean and round(mean, 4),
                aspects=silent | sides[key],
            )
            for key in keys
            for count, mean in [totals.get(key, (0, None))]
        ),
        left_out_count=left_out,
        has_versions=bool(versioned),
        is_behind=product.due_since is not None,
    )


def _aspects(connection: sa.Connection, product_id: str) -> Sequence[str]:
    query = sa.select(summaries.c.aspect).filter_by(product_id=product_id, rating=0)
    ordered = query.order_by(summaries.c.review_count.desc(), summaries.c.aspect)
    return connection.scalars(ordered.where(summaries.c.aspect != "overall")).all()


def _sides(period: sa.Label[Any]) -> sa.Select[*tuple[Any, ...]]:
    counts = (
        sa.func.count(opinions.c.review_id.distinct()).filter(opinions.c.polarity == side)
        for side in ("positive", "negative")
    )
    query = sa.select(period, opinions.c.aspect, *counts).join_from(opinions, reviews)
    return query.group_by("period", opinions.c.aspect)


def _period(is_sqlite: bool, by: TrendUnit) -> sa.ColumnElement[Any]:
    """A review's version, or the first day of its period."""
    if by == "version":
        return reviews.c.version
    if is_sqlite:
        # SQLite would round the last half millisecond of a day up.
        return sa.func.date(sa.func.substr(reviews.c.created_at, 1, 10), *_SQLITE_STARTS[by])
    in_utc = sa.func.timezone("UTC", reviews.c.created_at)
    return sa.func.to_char(sa.func.date_trunc(by, in_utc), "YYYY-MM-DD")


def _suiting(days: tuple[date, date] | None, review_count: int) -> TrendUnit:
    """The finest unit whose periods fit a chart, and are not mostly noise."""
    most = min(max(review_count // ENOUGH_REVIEWS, _FEW_PERIODS), _READABLE_PERIODS)
    return next((by for by in _CALENDAR if not days or len(_numbers(by, *days)) <= most), "year")


def _numbers(by: TrendUnit, first: date, last: date) -> range:
    """The periods from one day's to another's, counted from the start of the calendar."""

    def number(day: date) -> int:
        days = day.toordinal() - 1
        months = 12 * day.year + day.month - 1
        return {"day": days, "week": days // 7, "month": months, "year": day.year}[by]

    return range(number(first), number(last) + 1)


def _start(by: TrendUnit, number: int) -> date:
    if by in ("day", "week"):
        return date.min + timedelta(days=number * (7 if by == "week" else 1))
    return date(number // 12, number % 12 + 1, 1) if by == "month" else date(number, 1, 1)


def _natural_order(version: str) -> tuple[list[tuple[int, str]], str]:
    """1.9 comes before 1.10, with or without a "v", and 2.0-beta before 2.0."""
    parts = re.findall(r"[0-9]+|[^\W\d_]+", version.casefold().removeprefix("v"))
    # Numbers are compared as text, since `int` refuses a very long one.
    ranked = [
        (len(n := part.lstrip("0")) + 1, n) if part.isdigit() else (-1, part) for part in parts
    ]
    return [*ranked, (0, "")], version
