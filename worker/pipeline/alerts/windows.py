"""What counts as recent for a product, and whether a complaint is commoner there than before."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.alerts.values import Rise, Window

Numbers = NDArray[np.int64]

_DAYS = (2, 7, 14, 30, 90, 180, 365)
_MOST_WINDOWS = 4
_LEAST_REVIEWS = 5
_MOST_RECENT_SHARE = 2 / 3
"""Of the reviews or of the time, whichever is less: a flood of reviews is still recent."""
LEAST_COMPLAINTS = 3
_LEAST_RATIO, _LEAST_GAIN = 1.5, 0.01
"""With enough reviews, any rise at all would pass the test."""


def windows_of(days: Numbers) -> list[Window]:
    """The shortest few that have reviews enough, so days for a busy product and months for a slow.

    They depend on the dates alone, so choosing them biases no test.
    """
    windows: dict[int, Window] = {}
    end = int(days.max()) + 1
    for length in _DAYS:
        first_day = end - length
        recent = int((days >= first_day).sum())
        share = min(recent / len(days), length / (end - days.min()))
        if min(recent, len(days) - recent) >= _LEAST_REVIEWS and share <= _MOST_RECENT_SHARE:
            window = Window(first_day=first_day, recent=recent, earlier=len(days) - recent)
            windows.setdefault(recent, window)
    return list(windows.values())[:_MOST_WINDOWS]


def steepest_rise(days: Numbers, windows: Sequence[Window]) -> Rise | None:
    """Given the days of the reviews that make a complaint, the rise least likely to be luck."""
    rises = []
    for window in windows:
        recent = int((days >= window.first_day).sum())
        earlier = len(days) - recent
        least_rate = _LEAST_RATIO * earlier / window.earlier + _LEAST_GAIN
        if recent >= max(LEAST_COMPLAINTS, least_rate * window.recent):
            log_chance = log_tail(recent, len(days), window)
            rises.append(Rise(window=window, earlier_count=earlier, log_chance=log_chance))
    return min(rises, key=lambda each: each.log_chance, default=None)


def log_tail(least: int, count: int, window: Window) -> float:
    """Fisher's exact test: the chance that `least` or more of `count` reviews are recent."""
    ways = [
        _log_choose(window.recent, recent) + _log_choose(window.earlier, count - recent)
        for recent in range(least, min(count, window.recent) + 1)
    ]
    return float(np.logaddexp.reduce(ways)) - _log_choose(window.recent + window.earlier, count)


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
