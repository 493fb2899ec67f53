"""Sort a product's reviews into the groups that each get a summary."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import starmap

from worker.pipeline.memory import Memory
from worker.pipeline.table import OpinionTable
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Opinion, Polarity, Review

_SIGNS = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1, Polarity.NEUTRAL: 0}


@dataclass(frozen=True, slots=True, eq=False)
class _Part:
    """What one review brings to a group."""

    review: Review
    is_unread: bool
    said: list[Opinion] = field(default_factory=list)
    signs: set[int] = field(default_factory=set)


def make_groups(
    reviews: Sequence[Review],
    opinions: Sequence[Opinion],
    unread: Collection[str] = (),
    memory: Memory | None = None,
) -> list[Group]:
    """The product, each rating, each aspect, and each aspect at each rating."""
    memory, by_review = memory or Memory(), defaultdict(list)
    for opinion in opinions:
        by_review[opinion.review.review_id].append(opinion)
    members: dict[tuple[str, int], list[_Part]] = defaultdict(list)
    saying = [(r, r.review_id in unread, *by_review.get(r.review_id, ())) for r in reviews]
    for parts in memory.for_each("groups", saying, partial(starmap, _parts)):
        for key, part in parts:
            members[key].append(part)
    table = OpinionTable.of(opinions, memory)
    return [memory.recall(_group, *key, tuple(members[key]), table) for key in sorted(members)]


def _parts(
    review: Review, is_unread: bool, *opinions: Opinion
) -> list[tuple[tuple[str, int], _Part]]:
    distinct = list({each.span: each for each in opinions}.values())
    subjects = {OVERALL: _Part(review, is_unread, distinct, {_verdict(review, distinct)})}
    for opinion in opinions:
        for aspect in opinion.aspects:
            part = subjects.setdefault(aspect, _Part(review, is_unread))
            part.said.append(opinion)
            part.signs.add(_SIGNS[opinion.polarity])
    ratings = {ALL_RATINGS, review.stars or ALL_RATINGS}
    return [((aspect, rating), part) for aspect, part in subjects.items() for rating in ratings]


def _group(aspect: str, rating: int, parts: Sequence[_Part], table: OpinionTable) -> Group:
    opinions = tuple(opinion for each in parts for opinion in each.said)
    praising, complaining = (
        [each.review.voice for each in parts if sign in each.signs] for sign in (1, -1)
    )
    return Group(
        aspect=aspect,
        rating=rating,
        reviews=tuple(each.review for each in parts),
        opinions=opinions,
        table=table,
        rows=table.rows_of(opinions),
        positive_count=len(praising),
        negative_count=len(complaining),
        unread_count=sum(each.is_unread for each in parts),
        dates=sorted(e.review.created_at for e in parts if e.review.created_at and e.said),
        voices={Polarity.POSITIVE: frozenset(praising), Polarity.NEGATIVE: frozenset(complaining)},
    )


def _verdict(review: Review, opinions: Sequence[Opinion]) -> int:
    """For or against the product as a whole: by the stars, or else by the balance of the text."""
    balance: float = (review.stars or 3) - 3
    balance = balance or sum(_SIGNS[each.polarity] * each.strength for each in opinions)
    return (balance > 0) - (balance < 0)
