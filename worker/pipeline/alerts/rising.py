"""Complaints whose share of the recent reviews is well above their share before.

A topic is an aspect, one of the reader's topics, or all that is close in meaning to one complaint.
Only the likeliest of the last kind are tested, but the correction counts every one that might have
been. That number does not depend on the dates, so choosing from the same data cannot
raise the chance of a false alarm.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.alerts.values import Basis, Rising, Window
from worker.pipeline.alerts.windows import (
    LEAST_COMPLAINTS,
    Numbers,
    steepest_rise,
    windows_of,
)
from worker.pipeline.values import GENERAL, Opinion, Review, Vectors

FALSE_ALARMS = 0.01
"""At most this chance that a product in which nothing has changed gets any rising alert."""
_REACHES = (0.7, 0.55)
"""Cosines: for a complaint that is put in one way, and in many."""
_RECENT_SAMPLE, _EARLIER_SAMPLE = 400, 800
_CENTRES = 4
"""For each window and reach."""


def find_rising(
    reviews: Sequence[Review], complaints: Sequence[Opinion], vectors: Vectors
) -> list[Rising]:
    """`vectors` has a row for each complaint. Undated reviews are left out."""
    dated = {e.review_id: e.created_at.astimezone(UTC) for e in reviews if e.created_at}
    review_days = np.array([each.toordinal() for each in dated.values()], np.int64)
    windows = windows_of(review_days) if dated else []
    if not windows:
        return []
    place = {review_id: at for at, review_id in enumerate(dated)}
    owners = np.array([place.get(each.review.review_id, -1) for each in complaints])
    days = np.where(owners >= 0, review_days[owners], 0)

    named = _named_topics(complaints, days)
    centres = _centres(complaints, vectors, days, windows)
    closeness = (vectors[[at for at, _ in centres]] @ vectors.T).round(4)
    unnamed = {
        (Basis.MEANING, f"{complaints[at].review.review_id} {complaints[at].span.start} {reach}"): (
            np.flatnonzero((row >= reach) & (days > 0))
        )
        for (at, reach), row in zip(centres, closeness, strict=True)
    }
    found = []
    for topics, possible in ((named, len(named)), (unnamed, len(_REACHES) * (days > 0).sum())):
        # Bonferroni's correction, with half of the allowance for each of the two families.
        tests = 2 * int(possible) * len(windows)
        for (basis, name), members in topics.items():
            rise = steepest_rise(review_days[np.unique(owners[members])], windows)
            if rise and (p_value := tests * math.exp(rise.log_chance)) <= FALSE_ALARMS:
                recent = [complaints[at] for at in members[days[members] >= rise.window.first_day]]
                found.append(
                    Rising(basis=basis, name=name, rise=rise, p_value=p_value, opinions=recent)
                )
    return _without_repeats(found)


def _named_topics(complaints: Sequence[Opinion], days: Numbers) -> dict[tuple[Basis, str], Numbers]:
    aspects, topics = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for at in np.flatnonzero(days).tolist():
        complaint = complaints[at]
        for name in complaint.aspects or complaint.topics:
            (aspects if complaint.aspects else topics)[name].append(at)
    topics.pop(GENERAL, None)
    return {
        (basis, name): np.array(members)
        for basis, named in ((Basis.ASPECT, aspects), (Basis.TOPIC, topics))
        for name, members in named.items()
        if len(members) >= LEAST_COMPLAINTS
    }


def _centres(
    complaints: Sequence[Opinion], vectors: Vectors, days: Numbers, windows: Sequence[Window]
) -> list[tuple[int, float]]:
    """Complaints, each with a reach, that have more recent neighbours than one would expect."""
    # By hash, so that one more review seldom changes the samples.
    hashes = [zlib.crc32(each.review.review_id.encode()) for each in complaints]
    order = np.argsort(hashes, kind="stable")
    order = order[days[order] > 0]
    found = []
    for window in windows:
        is_recent = days[order] >= window.first_day
        recent, earlier = order[is_recent][:_RECENT_SAMPLE], order[~is_recent][:_EARLIER_SAMPLE]
        sample = vectors[recent]
        among, before = (sample @ sample.T).round(4), (sample @ vectors[earlier].T).round(4)
        is_definite = np.array([complaints[at].subject != GENERAL for at in recent], bool)
        for reach in _REACHES:
            expected = (before >= reach).sum(1) * len(recent) / max(len(earlier), 1)
            are_near = among >= reach
            surprise = (are_near.sum(1) - expected) / np.sqrt(expected + 1)
            found += [(int(recent[at]), reach) for at in _peaks(surprise, are_near, is_definite)]
    return list(dict.fromkeys(found))


def _peaks(
    heights: NDArray[np.float64], are_near: NDArray[np.bool_], is_free: NDArray[np.bool_]
) -> Iterator[int]:
    """The highest few, of which none is near a higher."""
    for _ in range(_CENTRES):
        if is_free.any():
            yield (at := int(np.where(is_free, heights, -np.inf).argmax()))
            is_free = is_free & ~are_near[at]


def _without_repeats(found: Sequence[Rising]) -> list[Rising]:
    """Every aspect stays. So does a part of one that has risen more plainly than the whole."""

    def repeats(one: Rising, kept: Rising) -> bool:
        sizes = len(one.opinions), len(kept.opinions)
        is_plainer = one.rise.log_chance < kept.rise.log_chance
        return 2 * len(set(one.opinions) & set(kept.opinions)) > (max if is_plainer else min)(sizes)

    kept: list[Rising] = []
    for each in sorted(found, key=lambda e: (e.basis is not Basis.ASPECT, e.rise.log_chance)):
        if each.basis is Basis.ASPECT or not any(repeats(each, other) for other in kept):
            kept.append(each)
    return kept
