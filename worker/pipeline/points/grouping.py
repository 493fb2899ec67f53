"""Sort a product's reviews into the groups that each get a summary."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from itertools import chain, starmap
from typing import NamedTuple

from worker.pipeline.memory import Memory
from worker.pipeline.table import OpinionTable
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Opinion, Polarity, Review

_SIGNS = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1, Polarity.NEUTRAL: 0}


class _Part(NamedTuple):
    """What one review brings to a group."""

    review: Review
    said: list[Opinion]
    signs: set[int]


def make_groups(
    reviews: Sequence[Review],
    opinions: Sequence[Opinion],
    unread: Collection[str] = (),
    memory: Memory | None = None,
) -> list[Group]:
    """The product, each rating, each aspect, and each aspect at each rating."""
    table, by_review = OpinionTable(opinions), defaultdict(list)
    for opinion in opinions:
        by_review[opinion.review.review_id].append(opinion)
    members: dict[tuple[str, int], list[_Part]] = defaultdict(list)
    saying = [(review, *by_review.get(review.review_id, ())) for review in reviews]
    for parts in (memory or Memory()).for_each("groups", saying, partial(starmap, _parts)):
        for key, part in parts:
            members[key].append(part)
    return [_group(*key, members[key], table, unread) for key in sorted(members)]


def _parts(review: Review, *opinions: Opinion) -> list[tuple[tuple[str, int], _Part]]:
    distinct = list({each.span: each for each in opinions}.values())
    subjects = {OVERALL: _Part(review, distinct, {_verdict(review, distinct)})}
    for opinion in opinions:
        for aspect in opinion.aspects:
            part = subjects.setdefault(aspect, _Part(review, [], set()))
            part.said.append(opinion)
            part.signs.add(_SIGNS[opinion.polarity])
    ratings = {ALL_RATINGS, review.stars or ALL_RATINGS}
    return [((aspect, rating), part) for aspect, part in subjects.items() for rating in ratings]


def _group(
    aspect: str, rating: int, parts: Sequence[_Part], table: OpinionTable, unread: Collection[str]
) -> Group:
    opinions = tuple(chain.from_iterable(said for _, said, _ in parts))
    praising, complaining = (
        [review.voice for review, _, signs in parts if sign in signs] for sign in (1, -1)
    )
    return Group(
        aspect=aspect,
        rating=rating,
        reviews=tuple([review for review, _, _ in parts]),
        opinions=opinions,
        table=table,
        rows=table.rows_of(opinions),
        positive_count=len(praising),
        negative_count=len(complaining),
        unread_count=sum(each.review.review_id in unread for each in parts) if unread else 0,
        dates=sorted([r.created_at for r, said, _ in parts if r.created_at and said]),
        voices={Polarity.POSITIVE: frozenset(praising), Polarity.NEGATIVE: frozenset(complaining)},
    )


def _verdict(review: Review, opinions: Sequence[Opinion]) -> int:
    """For or against the product as a whole: by the stars, or else by the balance of the text."""
    balance: float = (review.stars or 3) - 3
    balance = balance or sum(_SIGNS[each.polarity] * each.strength for each in opinions)
    return (balance > 0) - (balance < 0)
