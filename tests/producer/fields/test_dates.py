from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import RowError
from producer.fields.dates import parse_date
from producer.options import DateOrder


@pytest.mark.parametrize("order", [None, *DateOrder])
@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-01", "2024/03/01", "2024.3.1", "20240301", "1 Mar 2024", "01-Mar-24"),
        *("March 1st, 2024", "03 1, 2024", "Reviewed in Canada on March 1, 2024"),
        *(45352, "45352", date(2024, 3, 1)),
    ],
)
def test_days_that_read_one_way_ignore_the_date_order(written, order):
    assert parse_date(written, "created_at", order) == datetime(2024, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-01T10:00:00.000Z", "2024-03-01 10:00:00 UTC", "2024-03-01 10:00"),
        *("2024-03-01 10:00:00+00", "2024-03-01 15:30:00+05:30", "2024-03-01 05:00:00 -0500"),
        *("Mar 1, 2024 2:00 AM PST", "Fri Mar 01 2024 11:00:00 GMT+0100 (Central European Time)"),
        *(1709287200, "1709287200000", 1709287200000.0, 45352.41666667),
    ],
)
def test_times_become_utc(written):
    assert parse_date(written, "created_at", None).isoformat() == "2024-03-01T10:00:00+00:00"


@pytest.mark.parametrize("written", [None, "", "NULL", "0000-00-00 00:00:00"])
def test_missing_date_is_none(written):
    assert parse_date(written, "created_at", None) is None


@pytest.mark.parametrize(
    "written",
    ["yesterday", "5", "March 3", "10:30", "2024-02-30", "1 Mar 2024 10:00 XYZ", "1e999", True],
)
def test_what_is_not_a_whole_date_is_refused(written):
    with pytest.raises(RowError, match=r"created_at .* is not a date"):
        parse_date(written, "created_at", None)


def test_date_against_the_stated_order_is_refused_not_swapped():
    with pytest.raises(RowError, match="not a month-first date"):
        parse_date("31/01/2024", "created_at", DateOrder.MONTH_FIRST)


@given(st.text("0123456789-/:. TZ+MarUTC", max_size=30))
def test_any_text_is_a_time_in_utc_or_refused(text):
    try:
        moment = parse_date(text, "created_at", DateOrder.DAY_FIRST)
    except RowError:
        return
    assert moment is None or moment.tzinfo == UTC
