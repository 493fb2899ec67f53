from datetime import UTC, datetime, timedelta, timezone

import pytest

from revsum import InputError, NotFoundError, Revsum
from tests.support.alerts import steady
from tests.support.catalogue import drain, review, store


@pytest.fixture
def service(database, database_url):
    with Revsum(database_url) as service:
        yield service


def test_periods_count_distinct_reviews_and_keep_gaps(service, database):
    sunday_night = datetime(2024, 1, 7, 23, 59, 59, 999_999, tzinfo=UTC)
    monday_in_utc = datetime(2024, 1, 21, 22, tzinfo=timezone(timedelta(hours=-5)))
    both = "The battery is great. The battery is weak. The battery died."
    store(
        database,
        [
            review("a", "r1", both, 2, created_at=sunday_night),
            review("a", "r2", "", 5, created_at=sunday_night),
            review("a", "r3", "The battery died.", None, created_at=monday_in_utc),
            review("a", "hidden", "The battery died.", 1, created_at=sunday_night),
            review("a", "undated"),
        ],
    )
    drain(database)
    service.hide("a", review_id="hidden", reason="spam")
    trend = service.trends("a", by="week")
    assert [
        (p.period, p.review_count, p.mean_rating, counts.positive_count, counts.negative_count)
        for p in trend.periods
        for counts in p.aspects.values()
    ] == [
        ("2024-01-01", 2, 3.5, 1, 1),
        ("2024-01-08", 0, None, 0, 0),
        ("2024-01-15", 0, None, 0, 0),
        ("2024-01-22", 1, None, 0, 1),
    ]
    assert (trend.left_out_count, trend.is_behind) == (1, True)
    for by, first in (("day", "2024-01-07"), ("month", "2024-01"), ("year", "2024")):
        periods = service.trends("a", by=by).periods
        assert (periods[0].period, sum(each.review_count for each in periods)) == (first, 3)


def test_versions_sort_as_people_count(service, database):
    versions = ["1.9", "v1.9.1", "1.10", "2.0-beta", "2.0", "10.0"]
    store(database, [review("a", str(n), version=v) for n, v in enumerate([*versions, None])])
    trend = service.trends("a")
    assert (trend.by, trend.left_out_count) == ("version", 1)
    assert [each.period for each in trend.periods] == versions


@pytest.mark.parametrize(("days", "by"), [(0.2, "day"), (1, "week"), (7, "month"), (90, "year")])
def test_the_period_suits_the_span(service, database, days, by):
    store(database, steady(step=timedelta(days)))
    assert service.trends("a").by == by


def test_what_cannot_be_charted_is_refused_with_the_way_out(service, database):
    store(database, steady(days=2, step=timedelta(days=20_000)))
    drain(database)
    with pytest.raises(InputError, match="Choose a longer period than a day"):
        service.trends("a", by="day")
    with pytest.raises(InputError, match="day, week, month, year, version"):
        service.trends("a", by="hour")
    with pytest.raises(NotFoundError, match="it has: display, keyboard, speaker"):
        service.trends("a", aspect="battery")
    with pytest.raises(NotFoundError, match="no product"):
        service.trends("b")
