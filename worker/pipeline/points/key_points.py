"""Key points, found again only for the groups that have changed.

They are stored as positions among the group's opinions, so an entry holds nobody's words.
"""

import json
from collections.abc import Sequence

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.points.consensus import find_key_points
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.subject import Subject
from worker.pipeline.recipe import VERSIONS, Recipe
from worker.pipeline.values import OVERALL, Group, KeyPoint, Review

_CHUNK_OPINIONS = 100_000


def key_points_of(
    every: Sequence[Group], aspects: Sequence[Aspect], recipe: Recipe, workspace: Workspace
) -> list[tuple[KeyPoint, ...]]:
    """Each group's. One with too few reviews has none."""
    groups = [group for group in every if len(group.reviews) >= recipe.min_reviews]
    product, max_words = Subject.of_product(aspects), recipe.max_words
    subjects = {OVERALL: product} | {each.name: product.narrowed_to(each) for each in aspects}
    analysis = digest(
        VERSIONS["read"],
        VERSIONS["aspects"],
        *map(workspace.models.fingerprint, (Role.OPINIONS, Role.EMBEDDING)),
        *(aspect.model_dump_json() for aspect in aspects),
        *recipe.never_quote,
    )

    def compute(changed: Sequence[Group]) -> list[bytes]:
        with workspace.stopwatch.timing("consensus"):
            return [
                _pack(group, find_key_points(group, subjects[group.aspect], max_words))
                for group in changed
            ]

    reviews = {review.review_id: review for group in groups for review in group.reviews}
    digests = {key: _review_digest(review) for key, review in reviews.items()}
    requests = [
        Request(
            key=digest(
                "key points",
                VERSIONS["points"],
                analysis,
                f"{max_words} {len(group.opinions)} {group.aspect}",
                subjects[group.aspect].digest(),
                *(digests[review.review_id] for review in group.reviews),
            ),
            item=group,
            review_ids=(),
            cost=len(group.opinions),
        )
        for group in groups
    ]
    packed = workspace.stored_or_computed(
        "Finding key points", requests, compute, chunk_cost=_CHUNK_OPINIONS
    )
    points = map(_unpack, groups, packed)
    return [next(points) if len(each.reviews) >= recipe.min_reviews else () for each in every]


def _review_digest(review: Review) -> str:
    return digest(review.review_id, review.text, f"{review.rating} {review.hidden}")


def _pack(group: Group, points: Sequence[KeyPoint]) -> bytes:
    positions = {opinion: position for position, opinion in enumerate(group.opinions)}
    return json.dumps([[positions[each] for each in point.members] for point in points]).encode()


def _unpack(group: Group, packed: bytes) -> tuple[KeyPoint, ...]:
    memberships = (tuple(group.opinions[i] for i in each) for each in json.loads(packed))
    return tuple(
        KeyPoint(text=quote(members[0].text), quoted=members[0], members=members)
        for members in memberships
    )
