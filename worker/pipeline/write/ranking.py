"""Put points in order of worth, so that a matter is spoken of once and a clash becomes a split."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from worker.pipeline.values import SAME_MATTER, Group, KeyPoint, Opinion, Polarity
from worker.pipeline.write.recency import has_stopped
from worker.pipeline.write.themes import Theme

SPLIT_SHARE = 1 / 5

_MOST_SPLITS, _MOST_SIDES = 2, 3
_UNEVEN_COUNTS, _UNEVEN_BACKING = 2, 1.5
"""A side with so many times the next one's is said to be the larger."""
_COMPLAINT_WEIGHT = 1.5
_STOPPED_WEIGHT = 0.3
_MINOR_SHARE = 1 / 8
"""Of the count of a side's largest point."""
_CROWD = 30
"""Among more reviewers, what only two say is left out, unless it is the top point of its side."""
_ENOUGH_SPECIFIC = 2
"""A side with so many points that several make needs no bare verdict."""
_ENOUGH_SHARED = 3
"""A side with so many points has no need of a minor one."""


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Item:
    """One thing to say."""

    points: tuple[KeyPoint, ...] = ()
    """One; or the sides of a split, the largest first; or the hazards that are named."""
    theme: Theme | None = None
    """In place of points."""
    is_split: bool = False
    has_majority: bool = False
    """The split's first side is clearly the larger."""
    hazard_reports: tuple[Opinion, ...] = ()
    """One for each reviewer who reports any."""
    has_stopped: bool = False
    """It was common, and recent reviews do not make it."""

    @property
    def polarity(self) -> Polarity:
        return (self.theme or self.points[0]).polarity

    def shortened(self) -> "Item":
        """One side of a split is not said without another."""
        return replace(self, points=self.points[: 1 + self.is_split])


def ranked_items(
    group: Group, points: Sequence[KeyPoint], reviewers: int, *, in_prose: bool
) -> list[Item]:
    """The specific before bare verdicts, and a matter that many raise before one that few do."""
    stopped = {each for each in points if has_stopped(each.members, group)}
    backing = _backing(group, points)

    def worth(point: KeyPoint) -> float:
        weight = _COMPLAINT_WEIGHT if point.polarity is Polarity.NEGATIVE else 1
        return backing[point] * point.merit * weight * (_STOPPED_WEIGHT if point in stopped else 1)

    waiting = sorted(points, key=lambda each: (each.is_verdict, -worth(each)))
    items: list[Item] = []
    for point in waiting:
        said = [each for item in items for each in item.points]
        if not _adds_to(said, point, reviewers, in_prose=in_prose):
            continue
        denied = (
            e for e in items if not (e.is_split or e.has_stopped) and point.clashes(e.points[0])
        )
        if point not in stopped and (item := next(denied, None)):
            items[items.index(item)] = _split(_by_count((*item.points, point)), backing)
            continue
        rivals = (e for e in waiting if e not in stopped and not any(map(e.overlaps, said)))
        sides = (point,) if point in stopped else _sides(point, rivals)
        has_room = sum(each.is_split for each in items) < _MOST_SPLITS
        if len(sides) == 1:
            items.append(Item(points=sides, has_stopped=point in stopped))
        # One reviewer's word against another's tells a shopper nothing.
        elif has_room and len(sides[0].members) > 1:
            items.append(_split(sides, backing))
    return items


def _backing(group: Group, points: Sequence[KeyPoint]) -> dict[KeyPoint, float]:
    """A common complaint is put in many ways, so a point gains from all who raise its matter."""
    if not points:
        return {}
    table, backing = group.table, {}
    closeness = np.array([each.meaning.matter for each in points]) @ table.matters[group.rows].T
    for point, its in zip(points, closeness, strict=True):
        near = group.rows[(its >= SAME_MATTER) & table.is_on(point.polarity)[group.rows]]
        raising = table.count_voices(np.concatenate([near, table.rows_of(point.members)]))
        backing[point] = (len(point.members) * raising) ** 0.5
    return backing


def _split(sides: tuple[KeyPoint, ...], backing: Mapping[KeyPoint, float]) -> Item:
    first, second = sides[:2]
    is_uneven = len(first.members) >= _UNEVEN_COUNTS * len(second.members)
    is_backed = backing[first] >= _UNEVEN_BACKING * backing[second]
    return Item(points=sides, is_split=True, has_majority=is_uneven or is_backed)


def _adds_to(said: Sequence[KeyPoint], point: KeyPoint, reviewers: int, *, in_prose: bool) -> bool:
    """A matter is spoken of once, unless its minority has the top point of their side."""
    its_side = [each for each in said if each.polarity is point.polarity]
    if any(map(point.overlaps, said)):
        return False
    if not its_side:
        return True
    if point.is_verdict:
        is_largest = all(len(each.members) < len(point.members) for each in said)
        shared = sum(len(each.members) > 2 for each in its_side)
        return is_largest and shared < _ENOUGH_SPECIFIC and not its_side[-1].is_verdict
    if any(map(point.clashes, said)) or (reviewers > _CROWD and len(point.members) <= 2):
        return False
    largest = max(len(each.members) for each in its_side)
    # "One reviewer says" soon palls, whereas every quote is one reviewer's.
    is_minor = len(point.members) <= _MINOR_SHARE * largest or (in_prose and not point.members[1:])
    return not is_minor or len(its_side) < _ENOUGH_SHARED


def _sides(point: KeyPoint, others: Iterable[KeyPoint]) -> tuple[KeyPoint, ...]:
    """It, and those that clash with it and with each other, unless they are small beside it."""
    sides = [point]
    for other in others:
        counts = len(point.members), len(other.members)
        if min(counts) >= SPLIT_SHARE * sum(counts) and all(map(other.clashes, sides)):
            sides.append(other)
    return _by_count(sides[:_MOST_SIDES])


def _by_count(points: Iterable[KeyPoint]) -> tuple[KeyPoint, ...]:
    return tuple(sorted(points, key=lambda each: -len(each.members)))
