"""What a summary says, and in what order of need. Code decides this from the counts."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from worker.pipeline.points.seeds import FEW_REVIEWERS
from worker.pipeline.values import (
    ALL_RATINGS,
    OVERALL,
    SAME_MATTER,
    Group,
    KeyPoint,
    Opinion,
    Polarity,
)
from worker.pipeline.write.recency import has_stopped

MAX_KEY_POINTS = 10

_HAZARD_REVIEWERS, _HAZARD_SHARE = 2, 1 / 200
_BRIEF_WORDS = 7
_LEAST_SHARE = 0.01
"""Of the group's reviewers. A point that fewer make is not worth a shopper's time."""
_SPLIT_SHARE = 1 / 5
_MOST_SPLITS, _MOST_SIDES = 2, 3
_HEARD_SHARE = 0.1
_MOST_OF_MINORITY = 3
_COMPLAINT_WEIGHT = 1.5
_STOPPED_WEIGHT = 0.3
_SURE_ALONE, _EASING = 0.75, 0.05
"""The confidence that one reviewer's point needs, and how much less for each more."""
_CLEAR_QUOTE = 0.8
_MINOR_SHARE = 1 / 8
"""Of the count of a side's largest point."""
_CROWD = 30
"""Among more reviewers, what only two say is left out, unless it is the top point of its side."""
_ENOUGH_SPECIFIC = 2
"""A side with so many points that several make needs no bare verdict."""
_ENOUGH_SHARED = 3
"""A side with so many points has no need of one that a single reviewer makes."""


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Item:
    """One thing to say."""

    points: tuple[KeyPoint, ...]
    """One; or the sides of a split, the largest first; or the hazards that are named."""
    is_split: bool = False
    hazard_reports: tuple[Opinion, ...] = ()
    """One for each reviewer who reports any."""
    has_stopped: bool = False
    """It was common, and recent reviews do not make it."""

    def shortened(self) -> "Item":
        """One side of a split is not said without another."""
        return replace(self, points=self.points[: 1 + self.is_split])


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    items: Sequence[Item]
    """The most needed first. A summary takes those that fit its length."""
    points: Sequence[KeyPoint]
    """All that the group's reviews make, with its own members, the most widely made first."""
    side: Polarity
    """The one that most reviewers are on."""
    reviewers: int
    """Who have any opinion."""

    def key_points(self, said: Sequence[KeyPoint]) -> tuple[KeyPoint, ...]:
        """Those that the summary states, and the most widely made of the rest."""
        least = min(_least(self.reviewers), max((len(p.members) for p in self.points), default=0))
        rest = [each for each in self.points if each not in said and len(each.members) >= least]
        listed = {*said, *rest[: max(MAX_KEY_POINTS - len(set(said)), 0)]}
        return tuple(each for each in self.points if each in listed)


def plan(group: Group, product_points: Sequence[KeyPoint], *, in_prose: bool) -> Plan:
    points = _points_in(group, product_points)
    reviewers = len({each.review.voice for each in group.opinions})
    praise, complaint = (len(group.voices[side]) for side in (Polarity.POSITIVE, Polarity.NEGATIVE))
    side = Polarity.POSITIVE if praise >= complaint else Polarity.NEGATIVE
    hazards = _hazards(group, points, reviewers)
    citable = [
        each
        for each in points
        if any(member.clarity for member in each.members) and not (hazards and each.is_hazard)
    ]
    common = [each for each in citable if len(each.members) >= _least(reviewers)]
    usable = common or citable[:1]
    usable = _speakable(usable, side, reviewers) if in_prose else usable
    minority = min(praise, complaint) / max(praise + complaint, 1)
    # A shopper always hears the top complaint. Praise has to be common to be heard among them.
    if side is Polarity.NEGATIVE and minority < _HEARD_SHARE:
        usable = [each for each in usable if each.polarity is side] or usable
    ranked = _ranked(group, usable, reviewers)
    lead = [e for e in ranked if e.points[0].polarity is side and not e.has_stopped][:1]
    other = [each for each in ranked if each.points[0].polarity is not side]
    top = [each for each in other[:1] if len(each.points[0].members) > 1 or minority > _HEARD_SHARE]
    if minority < _SPLIT_SHARE and all(p.polarity is not side for e in ranked for p in e.points):
        # The few would be taken to speak for all.
        return Plan(items=hazards, points=points, side=side, reviewers=reviewers)
    rest = (each for each in ranked if each not in other[_MOST_OF_MINORITY:])
    items = list(dict.fromkeys((*lead, *hazards, *top, *rest)))
    return Plan(items=items, points=points, side=side, reviewers=reviewers)


def _speakable(points: Sequence[KeyPoint], larger: Polarity, reviewers: int) -> list[KeyPoint]:
    """Prose quotes only for complaints, or for the larger side, that would else go unheard. A
    shorter summary beats a bad sentence."""
    kept = [
        each
        for each in points
        if each.clause
        and each.confidence >= _SURE_ALONE - _EASING * (len(each.members) - 1)
        and (each.meaning.is_definite or len(each.members) > 2)
    ]
    quotes = [e for e in points if not (e.clause or e.is_verdict) and e.confidence >= _CLEAR_QUOTE]
    if all(each.polarity is not larger for each in kept):
        fallbacks = (*quotes, *sorted(points, key=lambda each: -each.weight))
        kept += [each for each in fallbacks if each.polarity is larger][:1]
    if all(each.polarity is not Polarity.NEGATIVE or each.is_verdict for each in kept):
        least = 1 if larger is Polarity.NEGATIVE else min(max(reviewers * _HEARD_SHARE / 2, 2), 4)
        kept += [e for e in quotes if e.polarity is Polarity.NEGATIVE and len(e.members) >= least][
            :1
        ]
    return kept or quotes[:1]


def _least(reviewers: int) -> float:
    return max(1 + (reviewers > FEW_REVIEWERS), _LEAST_SHARE * reviewers)


def _points_in(group: Group, points: Sequence[KeyPoint]) -> list[KeyPoint]:
    """One statement has one count: a group takes the members that fall in it."""
    narrowed = (
        replace(
            point,
            members=tuple(
                m for m in point.members if group.rating in (ALL_RATINGS, m.review.stars)
            ),
        )
        for point in points
        if group.aspect == OVERALL or group.aspect in point.aspects
    )
    return sorted((each for each in narrowed if each.members), key=lambda p: -len(p.members))


def _hazards(group: Group, points: Sequence[KeyPoint], reviewers: int) -> list[Item]:
    reports = {each.review.voice: each for each in group.opinions if each.is_hazard}
    named = [each for each in points if each.is_hazard and any(m.clarity for m in each.members)]
    named.sort(key=lambda each: (-len(each.members), -max(m.clarity for m in each.members)))
    if not named or len(reports) < max(_HAZARD_REVIEWERS, _HAZARD_SHARE * reviewers):
        return []
    # A second is named only if it leaves room for the rest.
    named[1:] = [each for each in named[1:] if len(each.text.split()) <= _BRIEF_WORDS][:1]
    reports |= {m.review.voice: m for each in named for m in each.members}
    return [Item(points=tuple(named), hazard_reports=tuple(reports.values()))]


def _ranked(group: Group, points: Sequence[KeyPoint], reviewers: int) -> list[Item]:
    """The specific before bare verdicts, and a matter that many raise before one that few do."""
    stopped = {each for each in points if has_stopped(each, group)}
    worth = _worth(group, points, stopped)
    waiting = sorted(points, key=lambda each: (each.is_verdict, -worth[each]))
    items: list[Item] = []
    for point in waiting:
        said = [each for item in items for each in item.points]
        if not _adds_to(said, point, reviewers):
            continue
        denied = (
            e for e in items if not (e.is_split or e.has_stopped) and point.clashes(e.points[0])
        )
        if point not in stopped and (item := next(denied, None)):
            items[items.index(item)] = Item(points=_by_count((*item.points, point)), is_split=True)
            continue
        rivals = (e for e in waiting if e not in stopped and not any(map(e.overlaps, said)))
        sides = (point,) if point in stopped else _sides(point, rivals)
        has_room = sum(each.is_split for each in items) < _MOST_SPLITS
        # One reviewer's word against another's tells a shopper nothing.
        if len(sides) == 1 or (has_room and len(sides[0].members) > 1):
            items.append(Item(points=sides, is_split=len(sides) > 1, has_stopped=point in stopped))
    return items


def _worth(
    group: Group, points: Sequence[KeyPoint], stopped: Collection[KeyPoint]
) -> dict[KeyPoint, float]:
    """A common complaint is put in many ways, so a point gains from all who raise its matter."""
    matters = np.array([each.meaning.matter for each in group.opinions])
    worth = {}
    for point in points:
        near = (
            group.opinions[at]
            for at in np.flatnonzero(matters @ point.meaning.matter >= SAME_MATTER)
        )
        raising = {e.review.voice for e in (*near, *point.members) if e.polarity is point.polarity}
        worth[point] = (
            (len(point.members) * len(raising)) ** 0.5
            * point.merit
            * (_COMPLAINT_WEIGHT if point.polarity is Polarity.NEGATIVE else 1)
            * (_STOPPED_WEIGHT if point in stopped else 1)
        )
    return worth


def _adds_to(said: Sequence[KeyPoint], point: KeyPoint, reviewers: int) -> bool:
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
    return len(point.members) > max(1, _MINOR_SHARE * largest) or len(its_side) < _ENOUGH_SHARED


def _sides(point: KeyPoint, others: Iterable[KeyPoint]) -> tuple[KeyPoint, ...]:
    """It, and those that clash with it and with each other, unless they are small beside it."""
    sides = [point]
    for other in others:
        counts = len(point.members), len(other.members)
        if min(counts) >= _SPLIT_SHARE * sum(counts) and all(map(other.clashes, sides)):
            sides.append(other)
    return _by_count(sides[:_MOST_SIDES])


def _by_count(points: Iterable[KeyPoint]) -> tuple[KeyPoint, ...]:
    return tuple(sorted(points, key=lambda each: -len(each.members)))
