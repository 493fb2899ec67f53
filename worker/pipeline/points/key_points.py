"""Key points, found again only for the groups that have changed.

They are stored as positions among the group's statements, so an entry holds nobody's words.
"""

import json
from collections.abc import Mapping, Sequence

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.points.consensus import find_key_points
from worker.pipeline.points.subject import Subject
from worker.pipeline.read.quoting import quote
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.values import Group, KeyPoint, Review

_CHUNK_STATEMENTS = 100_000


def key_points_of(
    groups: Sequence[Group],
    subjects: Mapping[str, Subject],
    max_words: int,
    analysis: str,
    workspace: Workspace,
) -> list[tuple[KeyPoint, ...]]:
    """`analysis` is a digest of all that made the statements, other than their reviews."""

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
                PIPELINE_VERSION,
                analysis,
                f"{max_words} {len(group.statements)} {group.aspect}",
                subjects[group.aspect].digest(),
                *(digests[review.review_id] for review in group.reviews),
            ),
            item=group,
            review_ids=(),
            cost=len(group.statements),
        )
        for group in groups
    ]
    packed = workspace.stored_or_computed(
        "Finding key points", requests, compute, chunk_cost=_CHUNK_STATEMENTS
    )
    return list(map(_unpack, groups, packed))


def _review_digest(review: Review) -> str:
    return digest(review.review_id, review.text, f"{review.rating} {review.hidden}")


def _pack(group: Group, points: Sequence[KeyPoint]) -> bytes:
    positions = {statement: position for position, statement in enumerate(group.statements)}
    return json.dumps([[positions[each] for each in point.members] for point in points]).encode()


def _unpack(group: Group, packed: bytes) -> tuple[KeyPoint, ...]:
    memberships = (tuple(group.statements[i] for i in each) for each in json.loads(packed))
    return tuple(
        KeyPoint(text=quote(members[0].text), quoted=members[0], members=members)
        for members in memberships
    )
