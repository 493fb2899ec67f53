"""Counts and times as people say them."""

from datetime import UTC, datetime

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(count: int, total: int) -> str:
    return "<1%" if 0 < count < total / 100 else f"{count / total:.0%}"


def duration(seconds: float) -> str:
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("second", 1))
    return counted(max(int(seconds // size), 0), unit)


def seconds_until(moment: datetime) -> float:
    return (moment - datetime.now(UTC)).total_seconds()


def since(moment: datetime) -> str:
    return duration(-seconds_until(moment))
