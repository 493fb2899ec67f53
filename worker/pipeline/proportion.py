"""A summary leads with what most reviewers say, and leaves out no side that many hold."""

from collections.abc import Sequence

from worker.pipeline.values import Group, KeyPoint, Polarity

MUST_APPEAR_SHARE = 0.25
_MAY_APPEAR_SHARE = 0.1


def sides_to_show(group: Group) -> list[Polarity]:
    """The sides that must appear, the larger first."""
    return _sides(group, MUST_APPEAR_SHARE)


def by_priority(group: Group, key_points: Sequence[KeyPoint]) -> tuple[list[KeyPoint], int]:
    """The points that a summary may use, the most needed first, and how many it must use."""
    required = [
        point
        for side in sides_to_show(group)
        for point in [each for each in key_points if each.polarity is side][:1]
    ]
    sides = _sides(group, _MAY_APPEAR_SHARE)
    rest = [point for point in key_points if point not in required]
    # One reviewer's remark does not belong beside what dozens say.
    floor = max((len(point.members) for point in key_points), default=0) ** 0.5 / 2
    optional = [each for each in rest if each.polarity in sides and len(each.members) >= floor]
    if not required and not optional:
        optional = rest
    return required + optional, max(len(required), 1)


def _sides(group: Group, share: float) -> list[Polarity]:
    counts = {Polarity.POSITIVE: group.positive_count, Polarity.NEGATIVE: group.negative_count}
    # A review can be on both sides, and is then one of those with an opinion, not two.
    with_opinion = min(sum(counts.values()), len(group.reviews))
    larger_first = sorted(counts, key=lambda side: -counts[side])
    return [side for side in larger_first if counts[side] and counts[side] >= share * with_opinion]
