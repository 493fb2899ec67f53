"""What many raise in words too various for one key point, told by its aspect alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from worker.pipeline.values import (
    ALL_RATINGS,
    OVERALL,
    Group,
    KeyPoint,
    Opinion,
    Polarity,
    citable,
    first_of_each_voice,
)
from worker.pipeline.verify.members import PLAIN
from worker.pipeline.write.recency import has_stopped

_COMMON_SHARE, _COMMON_REVIEWERS = 0.1, 4
_LARGE_SHARE = 1 / 4
_MOST_THEMES = 3
_MIXED_SHARE = 1 / 3
_TELLING_REVIEWERS, _TELLING_SHARE = 3, 2 / 3
"""A point speaks for an aspect's side if so many make it, or this share of that side."""


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Theme:
    aspect: str
    polarity: Polarity
    """Neutral where opinion is mixed."""
    members: tuple[Opinion, ...]
    """One for each reviewer on a side. Those that read best come first."""
    is_balance: bool = False
    """It sums up all the comments on the aspect."""

    def holds(self, point: KeyPoint) -> bool:
        return point.polarity is self.polarity and self.aspect in point.aspects

    def outweighs(self, point: KeyPoint) -> bool:
        """Beside a count of all who agree, "one reviewer says" would understate them."""
        return self.holds(point) and not (self.is_balance or point.members[1:])


def themes(group: Group, stated: Sequence[KeyPoint], reviewers: int) -> list[Theme]:
    """Those without which the stated points would give a false picture."""
    if group.aspect == OVERALL:
        found = _common_complaints(group, stated, reviewers)
        found = found or _discontent(group, stated, reviewers)
    else:
        found = _balance(group, stated)
    current = (each for each in found if not has_stopped(each.members, group))
    return [each for each in current if citable(each.members)]


def _common_complaints(group: Group, stated: Sequence[KeyPoint], reviewers: int) -> list[Theme]:
    least = max(_COMMON_SHARE * reviewers, _COMMON_REVIEWERS)
    if all(each.polarity is not Polarity.NEGATIVE or each.is_verdict for each in stated):
        least = min(least, max(_LARGE_SHARE * reviewers, 2))
    by_aspect = defaultdict(list)
    for opinion in _plain(group, Polarity.NEGATIVE):
        for aspect in opinion.aspects:
            by_aspect[aspect].append(opinion)
    complaints = (
        _theme(aspect, Polarity.NEGATIVE, its)
        for aspect, its in sorted(by_aspect.items())
        if len(its) >= least
    )
    candidates = [
        each
        for each in complaints
        if _is_one_thing(each) and not _is_told(each, stated) and _outnumbers_praise(each, group)
    ]
    told = {member for point in stated for member in point.members}
    found = []
    for theme in sorted(candidates, key=lambda each: -len(each.members)):
        if len(set(theme.members) - told) >= least:
            found.append(theme)
            told.update(by_aspect[theme.aspect])
    return found[:_MOST_THEMES]


def _discontent(group: Group, stated: Sequence[KeyPoint], reviewers: int) -> list[Theme]:
    """Where many are against the product, each for a reason of their own."""
    side = Polarity.NEGATIVE
    if group.rating != ALL_RATINGS or _is_heard(side, stated):
        return []
    against = [each for each in _plain(group, side) if each.review.voice in group.voices[side]]
    complaint = _theme(OVERALL, side, against)
    return [complaint] if len(complaint.members) >= max(_LARGE_SHARE * reviewers, 2) else []


def _balance(group: Group, stated: Sequence[KeyPoint]) -> list[Theme]:
    aspect, sides = group.aspect, (Polarity.POSITIVE, Polarity.NEGATIVE)
    smaller, larger = sorted(
        (_theme(aspect, side, _plain(group, side)) for side in sides),
        key=lambda each: len(each.members),
    )
    both = _best_first((*larger.members, *smaller.members))
    if len(smaller.members) < max(_MIXED_SHARE * len(both), 2):
        is_clear = len(larger.members) >= 2 * max(len(smaller.members), 1)
        is_needed = is_clear and not _is_told(larger, stated)
        return [replace(larger, is_balance=True)] if is_needed else []
    unheard = [each for each in (larger, smaller) if not _is_heard(each.polarity, stated)]
    if len(unheard) == 1:
        return unheard
    return [Theme(aspect=aspect, polarity=Polarity.NEUTRAL, members=both, is_balance=True)]


def _plain(group: Group, side: Polarity) -> list[Opinion]:
    table, rows = group.table, group.rows
    return table.at(rows[(table.strengths[rows] >= PLAIN) & table.is_on(side)[rows]])


def _theme(aspect: str, side: Polarity, opinions: Iterable[Opinion]) -> Theme:
    return Theme(aspect=aspect, polarity=side, members=first_of_each_voice(_best_first(opinions)))


def _outnumbers_praise(complaint: Theme, group: Group) -> bool:
    praise = (each for each in _plain(group, Polarity.POSITIVE) if complaint.aspect in each.aspects)
    return len(complaint.members) > len({each.review.voice for each in praise})


def _best_first(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
    return tuple(sorted(opinions, key=lambda each: -round(each.polish * each.strength, 2)))


def _is_one_thing(theme: Theme) -> bool:
    """An aspect that is the maker's name, say, gathers complaints of every kind."""
    subjects = Counter(each.subject for each in theme.members)
    return 2 * max(subjects.values()) >= len(theme.members)


def _is_told(theme: Theme, stated: Sequence[KeyPoint]) -> bool:
    least = min(_TELLING_REVIEWERS, _TELLING_SHARE * len(theme.members))
    return any(theme.holds(each) and len(each.members) >= least for each in stated)


def _is_heard(side: Polarity, stated: Sequence[KeyPoint]) -> bool:
    return any(each.polarity is side and len(each.members) > 1 for each in stated)
