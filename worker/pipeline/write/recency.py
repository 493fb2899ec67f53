"""A fault that was mended, or a virtue that was lost, should not speak for today's product."""

from collections.abc import Sequence

from worker.pipeline.values import Group, Opinion

_RECENT_SHARE = 0.25
_EXPECTED_REVIEWS = 4
"""Chance alone gives none, where this many are expected, about one time in fifty."""
_FALL = 0.15


def has_stopped(members: Sequence[Opinion], group: Group) -> bool:
    """The newest quarter of the dated reviews make a point far less often than those before."""
    dates = group.dates
    made = [each.review.created_at for each in members if each.review.created_at]
    if not (dates and made):
        return False
    since = dates[int((1 - _RECENT_SHARE) * len(dates))]
    before = dates.index(since)
    made_lately = sum(each >= since for each in made)
    expected = (len(made) - made_lately) / max(before, 1) * (len(dates) - before)
    return expected >= _EXPECTED_REVIEWS and made_lately <= _FALL * expected
