"""Step 7: a sentence is published only with reviews that support it, which it cites."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from sentencex import segment

from worker.pipeline.models.roles import Role
from worker.pipeline.quoting import contact_spans
from worker.pipeline.values import KeyPoint, Sentence, Statement
from worker.pipeline.words import content_words, words
from worker.pipeline.workspace import Request, Workspace, digest

SUPPORTED = 0.8
MAX_CITATIONS = 5
_MEMBERS_CHECKED = 50
_PAIRS_PER_CHUNK = 128
_WHOLE_SENTENCE = re.compile(r"[^<>\[\]{}]*\w[^<>\[\]{}]*[.!][\"”)]?")


@dataclass(frozen=True, kw_only=True, slots=True)
class Claim:
    """One sentence of a draft."""

    points: tuple[KeyPoint, ...]
    """The key points that it draws on."""
    sentence: Sentence | None
    """None if they do not support it."""


def quotation(point: KeyPoint) -> Sentence:
    return Sentence(text=point.text, evidence=_witnesses(point), generated=False)


def verify(
    drafts: Sequence[str], evidence: Sequence[Sequence[KeyPoint]], workspace: Workspace
) -> list[list[Claim]]:
    """Check each draft's sentences against the key points that it was written from."""
    sourced = [
        [(text, _sources(text, points)) for text in _sentences(draft)]
        for draft, points in zip(drafts, evidence, strict=True)
    ]
    model = workspace.models.fingerprint(Role.VERIFIER)
    requests = [
        Request(
            key=digest("support", model, _premise(points), text),
            item=(_premise(points), text),
            review_ids=[point.quoted.review.review_id for point in points],
        )
        for claims in sourced
        for text, points in claims
        if points and not _is_copy(text, points)
    ]

    def compute(pairs: Sequence[tuple[str, str]]) -> list[bytes]:
        with workspace.stopwatch.timing("verify"):
            chances = workspace.models.entailment([p for p, _ in pairs], [c for _, c in pairs])
        return [struct.pack("<f", chance) for chance in chances]

    answers = workspace.stored_or_computed(
        "Checking sentences", requests, compute, chunk_cost=_PAIRS_PER_CHUNK
    )
    supported = {
        request.item
        for request, answer in zip(requests, answers, strict=True)
        if struct.unpack("<f", answer)[0] >= SUPPORTED
    }

    def claim(text: str, points: tuple[KeyPoint, ...]) -> Claim:
        if _is_copy(text, points):
            text = points[0].text
        elif (_premise(points), text) not in supported or contact_spans(text):
            return Claim(points=points, sentence=None)
        cited = tuple(dict.fromkeys(each for point in points for each in _witnesses(point)))
        return Claim(points=points, sentence=Sentence(text=text, evidence=cited, generated=True))

    return [[claim(text, points) for text, points in claims] for claims in sourced]


def _sentences(draft: str) -> list[str]:
    """A draft that reached its length limit ends in a fragment, which is left out."""
    found = (" ".join(each.split()) for each in segment("en", draft))
    return [each for each in found if _WHOLE_SENTENCE.fullmatch(each)]


def _sources(text: str, points: Sequence[KeyPoint]) -> tuple[KeyPoint, ...]:
    """The fewest key points that account for the sentence's words."""
    for point in points:
        if words(point.text) == words(text):
            return (point,)
    unexplained, sources = set(content_words(text)), []
    while points:
        best = max(points, key=lambda point: len(unexplained & content_words(point.text)))
        if unexplained.isdisjoint(content_words(best.text)):
            break
        sources.append(best)
        unexplained -= content_words(best.text)
    return tuple(sources)


def _is_copy(text: str, points: Sequence[KeyPoint]) -> bool:
    return len(points) == 1 and words(points[0].text) == words(text)


def _premise(points: Sequence[KeyPoint]) -> str:
    return " ".join(point.text for point in points)


def _witnesses(point: KeyPoint) -> tuple[Statement, ...]:
    """The quoted review, and others that use all its telling words. Closeness is not support."""
    said = content_words(point.text)
    others = (
        member
        for member in point.members[1:_MEMBERS_CHECKED]
        if said and member.readability and said <= content_words(member.text)
    )
    return (point.quoted, *others)[:MAX_CITATIONS]
