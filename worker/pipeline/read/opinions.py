"""Each review is read once. What the reader marked is cached, as offsets and numbers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Mark, Reading, Role
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import VERSIONS
from worker.pipeline.values import Opinion, Polarity, Review, Span, Vectors

CHUNK_CHARS = 120_000
"""Review text between two writes to the cache: some seconds of work on a CPU."""
_LEAST_CLARITY = 0.01


@dataclass(frozen=True, kw_only=True, slots=True)
class Found:
    opinions: tuple[Opinion, ...]
    unread: frozenset[str]
    """The ids of the reviews that are in another language."""


def find_opinions(reviews: Sequence[Review], safety: Safety, workspace: Workspace) -> Found:
    readings = read_reviews(reviews, workspace)
    vectors = _embeddings(reviews, readings, workspace)
    opinions: list[Opinion] = []
    for review, reading, its_vectors in zip(reviews, readings, vectors, strict=True):
        quotable = safety.quotable(review, [mark.span for mark in reading.marks])
        opinions += map(partial(_opinion, review), reading.marks, its_vectors, quotable)
    pairs = zip(reviews, readings, strict=True)
    return Found(
        opinions=tuple(opinions),
        unread=frozenset(review.review_id for review, reading in pairs if reading.is_foreign),
    )


def read_reviews(reviews: Sequence[Review], workspace: Workspace) -> list[Reading]:
    def compute(chunk: Sequence[Review]) -> list[bytes]:
        with workspace.stopwatch.timing("read"):
            texts, stars = [each.text for each in chunk], [each.stars for each in chunk]
            return list(map(_pack, workspace.models.opinions(texts, stars)))

    stage = digest(VERSIONS["read"], workspace.models.fingerprint(Role.OPINIONS))
    written = [each for each in reviews if each.text]
    requests = [Request.of_review(f"{stage} {each.stars}", each, each) for each in written]
    packed = iter(
        workspace.stored_or_computed("Reading reviews", requests, compute, chunk_cost=CHUNK_CHARS)
    )
    return [_unpack(next(packed)) if each.text else Reading(marks=()) for each in reviews]


def _embeddings(
    reviews: Sequence[Review], readings: Sequence[Reading], workspace: Workspace
) -> list[Sequence[Vectors]]:
    def compute(chunk: Sequence[Sequence[str]]) -> list[bytes]:
        distinct = list(dict.fromkeys(text for texts in chunk for text in texts))
        with workspace.stopwatch.timing("embed"):
            vectors = dict(zip(distinct, workspace.models.embed(distinct), strict=True))
        return [np.array([vectors[text] for text in its], "<f2").tobytes() for its in chunk]

    model = workspace.models.fingerprint(Role.EMBEDDING)
    said = [[m.span.of(r.text) for m in e.marks] for r, e in zip(reviews, readings, strict=True)]
    requests = [
        Request(
            key=digest("opinions", model, *texts),
            item=texts,
            review_ids=[review.review_id],
            cost=sum(map(len, texts)),
        )
        for review, texts in zip(reviews, said, strict=True)
        if texts
    ]
    packed = iter(
        workspace.stored_or_computed(
            "Comparing opinions", requests, compute, chunk_cost=CHUNK_CHARS
        )
    )
    return [
        list(np.frombuffer(next(packed), "<f2").astype(np.float32).reshape(len(texts), -1))
        if texts
        else []
        for texts in said
    ]


def _opinion(review: Review, mark: Mark, vector: Vectors, is_quotable: bool) -> Opinion:
    return Opinion(
        review=review,
        span=mark.span,
        text=mark.span.of(review.text),
        targets=tuple(each.of(review.text) for each in mark.targets),
        topics=mark.topics,
        polarity=mark.polarity,
        strength=mark.strength,
        clarity=max(mark.clarity, _LEAST_CLARITY) if is_quotable else 0,
        is_hazard=mark.is_hazard,
        embedding=vector,
    )


def _pack(reading: Reading) -> bytes:
    rows = [
        (m.span, m.polarity, m.targets, m.topics, m.strength, m.clarity, m.is_hazard)
        for m in reading.marks
    ]
    return json.dumps(None if reading.is_foreign else rows, separators=(",", ":")).encode()


def _unpack(packed: bytes) -> Reading:
    rows = json.loads(packed)
    marks = (
        Mark(
            span=Span(*span),
            polarity=Polarity(polarity),
            targets=tuple(Span(*each) for each in targets),
            topics=tuple(topics),
            strength=strength,
            clarity=clarity,
            is_hazard=is_hazard,
        )
        for span, polarity, targets, topics, strength, clarity, is_hazard in rows or ()
    )
    return Reading(marks=tuple(marks), is_foreign=rows is None)
