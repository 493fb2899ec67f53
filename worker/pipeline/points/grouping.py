"""Sort a product's reviews into the groups that each get a summary."""

from collections import defaultdict
from collections.abc import Sequence

from worker.pipeline.read.analysis import Analysis
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Polarity, Review, Statement

_SIGNS = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1, Polarity.NEUTRAL: 0}


def make_groups(analyses: Sequence[Analysis]) -> list[Group]:
    """The product, each rating, each aspect, and each aspect at each rating."""
    members: dict[tuple[str, int], list[tuple[Review, list[Statement], set[int]]]]
    members = defaultdict(list)
    for analysis in analyses:
        review, statements = analysis.review, analysis.statements()
        subjects = {OVERALL: (statements, {_verdict(review, statements)})}
        for opinion in analysis.opinions:
            said, signs = subjects.setdefault(opinion.aspect or OVERALL, ([], set()))
            said.append(opinion)
            signs.add(_SIGNS[opinion.polarity])
        for aspect, (said, signs) in subjects.items():
            for rating in {ALL_RATINGS, review.stars or ALL_RATINGS}:
                members[aspect, rating].append((review, said, signs))
    return [
        Group(
            aspect=aspect,
            rating=rating,
            reviews=tuple(review for review, _, _ in its),
            statements=tuple(statement for _, said, _ in its for statement in said),
            positive_count=sum(1 in signs for _, _, signs in its),
            negative_count=sum(-1 in signs for _, _, signs in its),
            voices={
                side: frozenset(review.voice for review, _, signs in its if sign in signs)
                for side, sign in _SIGNS.items()
                if sign
            },
        )
        for (aspect, rating), its in sorted(members.items())
    ]


def _verdict(review: Review, statements: Sequence[Statement]) -> int:
    """For or against the product as a whole: by the stars, or else by the balance of the text."""
    balance: float = (review.stars or 3) - 3
    balance = balance or sum(_SIGNS[each.polarity] * each.strength for each in statements)
    return (balance > 0) - (balance < 0)
