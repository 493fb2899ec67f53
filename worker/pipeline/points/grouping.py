"""Sort a product's reviews into the groups that each get a summary."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Opinion, Polarity, Review

_SIGNS = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1, Polarity.NEUTRAL: 0}


def make_groups(
    reviews: Sequence[Review], opinions: Sequence[Opinion], unread: Collection[str] = ()
) -> list[Group]:
    """The product, each rating, each aspect, and each aspect at each rating."""
    by_review = defaultdict(list)
    for opinion in opinions:
        by_review[opinion.review.review_id].append(opinion)
    members: dict[tuple[str, int], list[tuple[Review, list[Opinion], set[int]]]]
    members = defaultdict(list)
    for review in reviews:
        its = by_review[review.review_id]
        distinct = list({each.span: each for each in its}.values())
        subjects = {OVERALL: (distinct, {_verdict(review, distinct)})}
        for opinion in its:
            for aspect in opinion.aspects:
                said, signs = subjects.setdefault(aspect, ([], set()))
                said.append(opinion)
                signs.add(_SIGNS[opinion.polarity])
        for aspect, (said, signs) in subjects.items():
            for rating in {ALL_RATINGS, review.stars or ALL_RATINGS}:
                members[aspect, rating].append((review, said, signs))
    return [
        Group(
            aspect=aspect,
            rating=rating,
            reviews=tuple(review for review, _, _ in rows),
            opinions=tuple(opinion for _, said, _ in rows for opinion in said),
            positive_count=sum(1 in signs for _, _, signs in rows),
            negative_count=sum(-1 in signs for _, _, signs in rows),
            unread_count=sum(review.review_id in unread for review, _, _ in rows),
            dates=sorted(r.created_at for r, said, _ in rows if r.created_at and said),
            voices={
                side: frozenset(review.voice for review, _, signs in rows if sign in signs)
                for side, sign in _SIGNS.items()
                if sign
            },
        )
        for (aspect, rating), rows in sorted(members.items())
    ]


def _verdict(review: Review, opinions: Sequence[Opinion]) -> int:
    """For or against the product as a whole: by the stars, or else by the balance of the text."""
    balance: float = (review.stars or 3) - 3
    balance = balance or sum(_SIGNS[each.polarity] * each.strength for each in opinions)
    return (balance > 0) - (balance < 0)
