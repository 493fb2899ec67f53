"""Dates in their usual spellings, as instants in UTC."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from dateutil import parser

from producer.errors import RowError, quoted
from producer.fields.cells import as_text, is_missing
from producer.options import DateOrder

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-][\d:]+)?)?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE]\+?\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{6})?")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?!\d)")
# Amazon's pages put a phrase first. dateutil would read GMT+0100 with POSIX's reversed sign.
_DECORATION = re.compile(r"^Reviewed .*?\bon |(?:GMT|UTC)(?=[+-]\d)| \([A-Za-z ]+\)$")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# One date among words, such as "Stayed in February 2025".
_IN_A_PHRASE = re.compile(
    rf"\D*?\b((?:\d\d?(?:st|nd|rd|th)? )?{_MONTH}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? \d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{4})\b\D*",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"(?:\w+ )?(?:\w+ ?(?:second|minute|hour|day|week|month|year)s? ago|yesterday|today)",
    re.IGNORECASE,
)
# Not a version, a price or an id, which dateutil would read as dates too.
_PLAINLY_A_DATE = re.compile(
    rf"(?:19|20)\d\d([/.-])\d\d?\1\d|\d([/-]) ?\d\d?\2 ?\d\d|\d\.\d\d?\.(?:19|20)\d\d|\b{_MONTH}\b"
    r"|^1\d{9}(?:\d{3}){0,3}(?:\.\d+)?$",
    re.IGNORECASE,
)
_MOST_WORDS_AROUND = 40
_ZONE_HOURS = {
    "UTC": 0,
    "GMT": 0,
    "Z": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "JST": 9,
    "AEST": 10,
    "AEDT": 11,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NO_YEAR = datetime(1, 1, 1, tzinfo=UTC)


class UnsettledDateError(RowError):
    """A date reads either day first or month first, and nothing has said which."""


def parse_date(value: object, field: str, order: DateOrder | None) -> datetime | None:
    """A time with no zone is taken as UTC, so that it is the same on every machine."""
    if is_missing(value):
        return None
    text = as_text(value, field).strip()
    if text.startswith("0000-00-00"):  # MySQL's empty date
        return None
    try:
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        elif _ISO.fullmatch(iso := text.removesuffix(" UTC")):
            moment = datetime.fromisoformat(iso)
        elif _NUMBER.fullmatch(text) and not _COMPACT.fullmatch(text):
            moment = _from_number(float(text))
        elif len(text) < 100:
            moment = _from_phrase(text, order)
        else:
            raise ValueError(text)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        if not 1900 <= moment.year < 3000:
            raise ValueError(text)
    except UnsettledDateError:
        raise UnsettledDateError(
            f"{field} {quoted(text)} could be day first or month first"
        ) from None
    except (ValueError, ArithmeticError):
        kind = f"{order} date" if order and _DAY_AND_MONTH.search(text) else "date"
        raise RowError(f"{field} {quoted(text)} is not a {kind}") from None
    return moment


def order_shown_by(value: object) -> DateOrder | None:
    """The order that a date proves, as 31/01/2024 does and 01/02/2024 does not."""
    if isinstance(value, str) and (match := _DAY_AND_MONTH.search(value)):
        first, second = int(match[1]), int(match[3])
        if second <= 12 < first <= 31:
            return DateOrder.DAY_FIRST
        if first <= 12 < second <= 31:
            return DateOrder.MONTH_FIRST
    return None


def reads_both_ways(text: str) -> bool:
    match = _DAY_AND_MONTH.search(text)
    return bool(match and int(match[1]) != int(match[3]) and max(map(int, match.group(1, 3))) <= 12)


def looks_like_date(text: str) -> bool:
    """Whether anyone would take this for a time, even one such as "a month ago"."""
    if _RELATIVE.fullmatch(text):
        return True
    if len(text) >= 100 or text.endswith(("!", "?")) or not _PLAINLY_A_DATE.search(text):
        return False
    try:
        return parse_date(text, "", order_shown_by(text) or DateOrder.DAY_FIRST) is not None
    except RowError:
        return False


def _from_number(number: float) -> datetime:
    """The kinds of number lie far apart for any year in which a review was written."""
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 1e10:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    raise ValueError(number)


@lru_cache(maxsize=8192)
def _from_phrase(text: str, order: DateOrder | None) -> datetime:
    try:
        return _from_words(text, order)
    except ValueError:
        phrase = _IN_A_PHRASE.fullmatch(text)
        if not phrase or len(text) - len(phrase[1]) > _MOST_WORDS_AROUND:
            raise
        return _from_words(phrase[1], order)


def _from_words(text: str, order: DateOrder | None) -> datetime:
    if order is None and reads_both_ways(text):
        raise UnsettledDateError
    # dateutil would quietly swap the day and month of a date that does not fit the order.
    if order and order_shown_by(text) not in (None, order):
        raise ValueError(text)
    # dateutil applies dayfirst to 2024/03/01 too.
    day_first = bool(_DAY_AND_MONTH.search(text)) and order == DateOrder.DAY_FIRST
    return parser.parse(
        _DECORATION.sub("", text), default=_NO_YEAR, dayfirst=day_first, tzinfos=_zone_offset
    )


def _zone_offset(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return _ZONE_HOURS[name] * 3600
