"""Each review is read once. What the reader marked is cached, as offsets and numbers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.meaning import Meaning
from worker.pipeline.models.roles import Mark, Reading, Role
from worker.pipeline.read.meanings import Said, meanings_of
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import VERSIONS
from worker.pipeline.values import Opinion, Polarity, Review, Span

CHUNK_CHARS = 120_000
"""Review text between two writes to the cache: some seconds of work on a CPU."""
_LEAST_CLARITY = 0.01


@dataclass(frozen=True, kw_only=True, slots=True)
class Found:
    opinions: tuple[Opinion, ...]
    unread: frozenset[str]
    """The ids of the reviews that are in another language."""


def find_opinions(reviews: Sequence[Review], safety: Safety, workspace: Workspace) -> Found:
    found = workspace.for_each(("opinions", safety.never_quote), reviews, partial(_found, safety))
    return Found(
        opinions=tuple(chain.from_iterable(filter(None, found))),
        unread=frozenset(r.review_id for r, its in zip(reviews, found, strict=True) if its is None),
    )


def _found(
    safety: Safety, reviews: Sequence[Review], workspace: Workspace
) -> Iterator[tuple[Opinion, ...] | None]:
    """None for a review in another language."""
    pairs = list(zip(reviews, read_reviews(reviews, workspace), strict=True))
    said = [Said([m.span.of(r.text) for m in each.marks], [r.review_id]) for r, each in pairs]
    for (review, reading), meanings in zip(pairs, meanings_of(said, workspace), strict=True):
        quotable = safety.quotable(review, [mark.span for mark in reading.marks])
        opinions = map(partial(_opinion, review), reading.marks, meanings, quotable)
        yield None if reading.is_foreign else tuple(opinions)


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


def _opinion(review: Review, mark: Mark, meaning: Meaning, is_quotable: bool) -> Opinion:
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
        meaning=meaning,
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
