"""A summary leads with what most reviewers say, and leaves out no side that many hold."""

from collections import Counter
from collections.abc import Sequence

from worker.pipeline.values import OVERALL, Group, KeyPoint, Polarity, Topic

MUST_APPEAR_SHARE = 0.25
MAY_APPEAR_SHARE = 0.1
_EVEN_SHARE = 0.4
_TOPICS_A_SIDE = 3
_TOPIC_VOICES = 4


def sides(group: Group, share: float) -> list[Polarity]:
    """The sides that this share of those with an opinion hold, the larger first."""
    counts = _counts(group)
    with_opinion = len(frozenset().union(*group.voices.values()))
    larger_first = sorted(counts, key=lambda side: -counts[side])
    return [side for side in larger_first if counts[side] >= max(share * with_opinion, 1)]


def is_evenly_split(group: Group) -> bool:
    return len(sides(group, _EVEN_SHARE)) > 1


def main_topics(group: Group) -> dict[Topic, int]:
    """The aspects that each side of an overall group raises most, and by how many reviewers.

    A common complaint is put in many ways, so no one key point's count shows how common it is.
    """
    if group.aspect != OVERALL:
        return {}
    voiced = {
        (a, each.polarity, each.review.voice) for each in group.opinions for a in each.aspects
    }
    counts = Counter((aspect, side) for aspect, side, _ in sorted(voiced)).most_common()
    return {
        topic: count
        for side in sides(group, MAY_APPEAR_SHARE)
        for topic, count in [each for each in counts if each[0][1] is side][:_TOPICS_A_SIDE]
        if count >= _TOPIC_VOICES
    }


def by_priority(group: Group, key_points: Sequence[KeyPoint]) -> tuple[list[KeyPoint], int]:
    """The points that a summary may use, the most needed first, and how many it must use.

    The sides take turns in proportion to their size, as parties take seats (Sainte-Laguë).
    """
    counts, required = _counts(group), sides(group, MUST_APPEAR_SHARE)
    # The first point on a main topic speaks for all of it.
    topics = main_topics(group)
    backing = {each: topics.pop(each.topic, len(each.members)) for each in key_points}
    key_points = sorted(key_points, key=lambda each: -backing[each])
    turns = [
        (turn > 0 or side not in required, -counts[side] / (2 * turn + 1), point)
        for side in sides(group, MAY_APPEAR_SHARE)
        for turn, point in enumerate(each for each in key_points if each.polarity is side)
    ]
    turns.sort(key=lambda each: each[:2])
    if turns:
        # The smaller side does not get the places that the larger has no points left to fill.
        leading = turns[0][2].polarity
        next_turn = counts[leading] / (2 * sum(each.polarity is leading for each in key_points) + 1)
        turns = [each for each in turns if not each[0] or -each[1] >= next_turn]
    points = [point for _, _, point in turns]
    points = [*points, *_asides(group, key_points, points)] or list(key_points)
    return points, max(sum(not is_optional for is_optional, _, _ in turns), 1)


def _asides(
    group: Group, key_points: Sequence[KeyPoint], taken: Sequence[KeyPoint]
) -> list[KeyPoint]:
    """Plain facts, and one reservation that reviewers raise whatever their verdict."""
    rest = [each for each in key_points if each not in taken]
    facts = [each for each in rest if each.polarity is Polarity.NEUTRAL]
    if group.aspect != OVERALL or len({each.polarity for each in taken}) != 1:
        return facts
    enough = MAY_APPEAR_SHARE * len(group.reviews)
    reservations = [each for each in rest if each not in facts and len(each.members) >= enough]
    return [*reservations[:1], *facts]


def _counts(group: Group) -> dict[Polarity, int]:
    return {side: len(voices) for side, voices in group.voices.items()}
