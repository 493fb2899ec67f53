"""What a summary says, and in what order of need. Code decides this from the counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from worker.pipeline.points.seeds import FEW_REVIEWERS
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, KeyPoint, Opinion, Polarity
from worker.pipeline.write.recency import has_stopped

MAX_KEY_POINTS = 10

_HAZARD_REVIEWERS, _HAZARD_SHARE = 2, 1 / 200
_BRIEF_WORDS = 7
_LEAST_SHARE = 0.01
"""Of the group's reviewers. A point that fewer make is not worth a shopper's time."""
_SPLIT_SHARE = 1 / 3
_HEARD_SHARE = 0.1
_COMPLAINT_WEIGHT = 1.5
_STOPPED_WEIGHT = 0.3
_SURE_ALONE = 0.72
_CLEAR_QUOTE = 0.8
_ALIKE, _ALIKE_ON_A_TOPIC = 0.75, 0.55
_ENOUGH_SHARED = 3
"""A side with so many points has no need of one that a single reviewer makes."""
_ENOUGH_SPECIFIC = 2
"""A side with so many points needs no bare verdict."""

Raising = dict[tuple[str, Polarity], set[str]]
"""Who raises each topic, on each side."""


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Item:
    """One thing to say."""

    points: tuple[KeyPoint, ...]
    """One; or the two sides of a split, the larger first; or the hazards that are named."""
    split_on: str | None = None
    hazard_reports: tuple[Opinion, ...] = ()
    """One for each reviewer who reports any."""
    has_stopped: bool = False
    """It was common, and recent reviews do not make it."""

    def shortened(self) -> "Item":
        """One side of a split is not said without the other."""
        return replace(self, points=self.points[:1]) if self.hazard_reports else self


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
    ranked = _ranked(
        group, _speakable(common or citable[:1]) if in_prose else common or citable[:1]
    )

    def on(wanted: Polarity) -> list[Item]:
        return [each for each in ranked if each.points[0].polarity is wanted]

    lead = [each for each in on(side) if not each.has_stopped][:1]
    # A shopper always hears the top complaint. Praise has to be common to be heard among them.
    other = on(Polarity.NEGATIVE if side is Polarity.POSITIVE else Polarity.POSITIVE)
    minority = min(praise, complaint) / max(praise + complaint, 1)
    if side is Polarity.NEGATIVE and minority < _HEARD_SHARE and lead:
        ranked, other = on(side), []
    top = [each for each in other[:1] if len(each.points[0].members) > 1 or minority > _HEARD_SHARE]
    items = list(dict.fromkeys((*lead, *hazards, *top, *ranked)))
    return Plan(items=items, points=points, side=side, reviewers=reviewers)


def _speakable(points: Sequence[KeyPoint]) -> list[KeyPoint]:
    """Prose quotes only for a side that has no clause. A shorter summary beats a bad sentence."""
    kept = [
        each
        for each in points
        if each.clause and (len(each.members) > 1 or each.confidence >= _SURE_ALONE)
    ]
    for side in (Polarity.POSITIVE, Polarity.NEGATIVE):
        if all(each.polarity is not side or each.is_verdict for each in kept):
            quotes = (e for e in points if e.polarity is side and not (e.clause or e.is_verdict))
            kept += [each for each in quotes if each.confidence >= _CLEAR_QUOTE][:1]
    return kept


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
    named.sort(key=lambda each: (-len(each.members), len(each.text) / each.confidence))
    if not named or len(reports) < max(_HAZARD_REVIEWERS, _HAZARD_SHARE * reviewers):
        return []
    # A second is named only if it leaves room for the rest.
    named[1:] = [each for each in named[1:] if len(each.text.split()) <= _BRIEF_WORDS][:1]
    reports |= {m.review.voice: m for each in named for m in each.members}
    return [Item(points=tuple(named), hazard_reports=tuple(reports.values()))]


def _ranked(group: Group, points: Sequence[KeyPoint]) -> list[Item]:
    """The specific before bare verdicts, and a topic that many raise before one that few do."""
    raising: Raising = defaultdict(set)
    for opinion in group.opinions:
        raising[opinion.subject, opinion.polarity].add(opinion.review.voice)
    stopped = {each for each in points if has_stopped(each, group)}
    worth, earlier = {}, Counter[tuple[str, Polarity]]()
    for point in sorted(points, key=lambda each: -len(each.members) * each.confidence):
        topic, count = (point.subject, point.polarity), len(point.members)
        # A common complaint is put in many ways, so its first point speaks for the whole topic.
        backing = (count * max(len(raising[topic]), count)) ** 0.5 if point.subject else count
        worth[point] = (
            (count / (1 + earlier[topic]) if earlier[topic] else backing)
            * point.confidence
            * (_COMPLAINT_WEIGHT if point.polarity is Polarity.NEGATIVE else 1)
            * (_STOPPED_WEIGHT if point in stopped else 1)
        )
        earlier[topic] += 1
    waiting = sorted(points, key=lambda each: (each.is_verdict, -worth[each]))
    items: list[Item] = []
    while waiting:
        point = waiting.pop(0)
        if not _adds_to(items, point):
            continue
        rivals = (e for e in waiting if _is_split(point, e, raising) and e not in stopped)
        if point not in stopped and (rival := next(rivals, None)):
            sides = sorted((point, rival), key=lambda each: -len(each.members))
            items.append(Item(points=tuple(sides), split_on=point.subject))
            waiting = [each for each in waiting if each.subject != point.subject and each != rival]
        else:
            items.append(Item(points=(point,), has_stopped=point in stopped))
    return items


def _adds_to(items: Sequence[Item], point: KeyPoint) -> bool:
    said = [each for item in items for each in item.points if each.polarity is point.polarity]
    if any(_is_alike(each, point) for each in said):
        return False
    if point.is_verdict:
        return len(said) < _ENOUGH_SPECIFIC and not any(each.is_verdict for each in said)
    return len(point.members) > 1 or len(said) < _ENOUGH_SHARED


def _is_alike(one: KeyPoint, other: KeyPoint) -> bool:
    """On one side they are a repeat, and on opposite sides a disagreement."""
    least = _ALIKE_ON_A_TOPIC if one.subject == other.subject else _ALIKE
    return bool(one.meaning @ other.meaning >= least)


def _is_split(one: KeyPoint, other: KeyPoint, raising: Raising) -> bool:
    """They take opposite sides of one topic, and neither side is small."""
    if one.polarity is other.polarity or not one.subject or one.is_verdict or other.is_verdict:
        return False
    counts = [len(each.members) for each in (one, other)]
    if _is_alike(one, other) and min(counts) >= _SPLIT_SHARE * sum(counts):
        return True
    sizes = [len(raising[each.subject, each.polarity]) for each in (one, other)]
    return one.subject == other.subject and min(sizes) >= max(_SPLIT_SHARE * sum(sizes), 2)
