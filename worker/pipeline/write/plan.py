"""What a summary says, and in what order of need. Code decides this from the counts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from worker.pipeline.memory import Memory
from worker.pipeline.points.seeds import FEW_REVIEWERS
from worker.pipeline.values import (
    ALL_RATINGS,
    OVERALL,
    Group,
    KeyPoint,
    Opinion,
    Polarity,
    Review,
    citable,
)
from worker.pipeline.write.ranking import SPLIT_SHARE, Item, ranked_items
from worker.pipeline.write.speakable import is_sure, needed_quotes
from worker.pipeline.write.themes import Theme, themes

MAX_KEY_POINTS = 10

_HAZARD_REVIEWERS, _HAZARD_SHARE = 2, 1 / 200
_BRIEF_WORDS = 7
_LEAST_SHARE = 0.01
"""Of the group's reviewers. A point that fewer make is not worth a shopper's time."""
_QUOTED_AMONG = 300
_HEARD_SHARE = 0.1
_MOST_OF_MINORITY = 3
_EVEN_SHARE = 1 / 3
"""Where fewer praise the product, only their top point is stated."""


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


def plan(
    group: Group, points: Sequence[KeyPoint], reporting: Collection[Review], *, in_prose: bool
) -> Plan:
    """From the `points_in` the group."""
    reviewers = group.table.count_voices(group.rows)
    praise, complaint = (len(group.voices[side]) for side in (Polarity.POSITIVE, Polarity.NEGATIVE))
    side = Polarity.POSITIVE if praise >= complaint else Polarity.NEGATIVE
    hazards = _hazards(group, points, reporting, reviewers)
    cited = [each for each in points if citable(each.members) and not (hazards and each.is_hazard)]
    # A quote counts only those who say as much as it does, who are few however large the product.
    least = _least(reviewers if in_prose else min(reviewers, _QUOTED_AMONG))
    common = [each for each in cited if len(each.members) >= least]
    usable = common or cited[:1]
    broad: list[Theme] = []
    if in_prose:
        worded = list(filter(is_sure, usable))
        stated = ranked_items(group, worded, reviewers, in_prose=True)
        broad = themes(group, [point for each in stated for point in each.points], reviewers)
        worded = [each for each in worded if not any(e.outweighs(each) for e in broad)]
        usable = worded + needed_quotes(usable, worded, broad, side, reviewers)
    minority = min(praise, complaint) / max(praise + complaint, 1)
    # A shopper always hears the top complaint. Praise has to be common to be heard among them.
    if side is Polarity.NEGATIVE and minority < _HEARD_SHARE:
        usable = [each for each in usable if each.polarity is side] or usable
    ranked = ranked_items(group, usable, reviewers, in_prose=in_prose)
    lead = [e for e in ranked if e.polarity is side and not e.has_stopped][:1]
    other = [each for each in ranked if each.polarity is not side]
    top = [each for each in other[:1] if len(each.points[0].members) > 1 or minority > _HEARD_SHARE]
    heard = {each.polarity for each in broad} | {p.polarity for e in ranked for p in e.points}
    if minority < SPLIT_SHARE and heard.isdisjoint((side, Polarity.NEUTRAL)):
        # The few would be taken to speak for all.
        return Plan(items=hazards, points=points, side=side, reviewers=reviewers)
    most = 1 if side is Polarity.NEGATIVE and minority < _EVEN_SHARE else _MOST_OF_MINORITY
    rest = (each for each in ranked if each not in other[most:] or each.is_split)
    if in_prose:
        told = [Item(theme=each) for each in broad]
    else:
        told = _standing_for_themes(group, ranked, cited, reviewers)
    items = list(dict.fromkeys((*lead, *hazards, *top, *told, *rest)))
    return Plan(items=items, points=points, side=side, reviewers=reviewers)


def _standing_for_themes(
    group: Group, ranked: Sequence[Item], points: Sequence[KeyPoint], reviewers: int
) -> list[Item]:
    """Quotes cannot state a theme, so its best point does, however few put it that way."""
    stated = [point for each in ranked for point in each.points]
    found = []
    for theme in themes(group, stated, reviewers):
        if not any(map(theme.holds, stated)) and (its := list(filter(theme.holds, points))):
            found.append(max(its, key=lambda each: each.confidence * each.merit))
    return [Item(points=(each,)) for each in dict.fromkeys(found)]


def _least(reviewers: int) -> float:
    return max(1 + (reviewers > FEW_REVIEWERS), _LEAST_SHARE * reviewers)


def points_in(group: Group, points: Sequence[KeyPoint], memory: Memory) -> list[KeyPoint]:
    """One statement has one count: a group takes the members that fall in it."""
    narrowed = (
        replace(point, members=memory.recall(_rated, point.members, group.rating))
        if group.rating != ALL_RATINGS
        else point
        for point in points
        if group.aspect == OVERALL or group.aspect in point.aspects
    )
    return sorted((each for each in narrowed if each.members), key=lambda p: -len(p.members))


def _rated(members: Sequence[Opinion], stars: int) -> tuple[Opinion, ...]:
    return tuple(each for each in members if each.review.stars == stars)


def _hazards(
    group: Group, points: Sequence[KeyPoint], reporting: Collection[Review], reviewers: int
) -> list[Item]:
    """The reader alone takes a snapped socket for a hazard, so only those of the alert count."""
    marked = {each.review.voice: each for each in group.opinions if each.is_hazard}
    reports = {voice: each for voice, each in marked.items() if each.review in reporting}
    named = [
        each
        for each in points
        if each.is_hazard and any(m.review in reporting for m in citable(each.members))
    ]
    named.sort(key=lambda each: (-len(each.members), -max(m.clarity for m in each.members)))
    if not named or len(reports) < _HAZARD_REVIEWERS or len(marked) < _HAZARD_SHARE * reviewers:
        return []
    # A second is named only if it leaves room for the rest.
    named[1:] = [each for each in named[1:] if len(each.text.split()) <= _BRIEF_WORDS][:1]
    reports |= {m.review.voice: m for each in named for m in each.members}
    return [Item(points=tuple(named), hazard_reports=tuple(reports.values()))]
