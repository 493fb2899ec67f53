"""What many raise in words too various for one key point, told by its aspect alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from worker.pipeline.values import OVERALL, Group, KeyPoint, Opinion, Polarity
from worker.pipeline.verify.members import PLAIN
from worker.pipeline.write.recency import has_stopped

_COMMON_SHARE, _COMMON_REVIEWERS = 0.1, 4
_SHARE_OF_FEW = 1 / 4
"""Where no complaint is stated, two reviewers are enough if they are this share of all."""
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


def themes(group: Group, stated: Sequence[KeyPoint], reviewers: int) -> list[Theme]:
    """Those without which the stated points would give a false picture."""
    opinions = [each for each in group.opinions if each.strength >= PLAIN]
    if group.aspect == OVERALL:
        found = _common_complaints(opinions, stated, reviewers)
    else:
        found = _balance(group.aspect, opinions, stated)
    current = (each for each in found if not has_stopped(each.members, group))
    return [each for each in current if any(member.clarity for member in each.members)]


def _common_complaints(
    opinions: Sequence[Opinion], stated: Sequence[KeyPoint], reviewers: int
) -> list[Theme]:
    least = max(_COMMON_SHARE * reviewers, _COMMON_REVIEWERS)
    if all(each.polarity is not Polarity.NEGATIVE or each.is_verdict for each in stated):
        least = min(least, max(_SHARE_OF_FEW * reviewers, 2))
    by_aspect = defaultdict(list)
    for opinion in opinions:
        for aspect in opinion.aspects:
            by_aspect[aspect].append(opinion)
    candidates = []
    for aspect, its in sorted(by_aspect.items()):
        praise, complaint = _sides(aspect, its)
        if len(complaint.members) > len(praise.members) and not _is_told(complaint, stated):
            candidates.append(complaint)
    told = {member for point in stated for member in point.members}
    found = []
    for theme in sorted(candidates, key=lambda each: -len(each.members)):
        if len(set(theme.members) - told) >= least:
            found.append(theme)
            told.update(by_aspect[theme.aspect])
    return found[:_MOST_THEMES]


def _balance(aspect: str, opinions: Sequence[Opinion], stated: Sequence[KeyPoint]) -> list[Theme]:
    smaller, larger = sorted(_sides(aspect, opinions), key=lambda each: len(each.members))
    both = _best_first((*larger.members, *smaller.members))
    if len(smaller.members) < max(_MIXED_SHARE * len(both), 2):
        is_needed = len(larger.members) >= 2 * max(len(smaller.members), 1)
        return [larger] if is_needed and not _is_told(larger, stated) else []
    return [Theme(aspect=aspect, polarity=Polarity.NEUTRAL, members=both)]


def _sides(aspect: str, opinions: Sequence[Opinion]) -> list[Theme]:
    sides = []
    for side in (Polarity.POSITIVE, Polarity.NEGATIVE):
        voices: dict[str, Opinion] = {}
        for opinion in _best_first(each for each in opinions if each.polarity is side):
            voices.setdefault(opinion.review.voice, opinion)
        sides.append(Theme(aspect=aspect, polarity=side, members=tuple(voices.values())))
    return sides


def _best_first(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
    return tuple(sorted(opinions, key=lambda each: -round(each.polish * each.strength, 2)))


def _is_told(theme: Theme, stated: Sequence[KeyPoint]) -> bool:
    least = min(_TELLING_REVIEWERS, _TELLING_SHARE * len(theme.members))
    return any(
        each.polarity is theme.polarity
        and theme.aspect in each.aspects
        and len(each.members) >= least
        for each in stated
    )
