"""Gather a group's statements into possible key points, and choose the words for each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.clustering import cluster
from worker.pipeline.opposites import split_opposites
from worker.pipeline.quoting import quote
from worker.pipeline.sampling import sample_texts
from worker.pipeline.subject import Subject
from worker.pipeline.values import OVERALL, Group, KeyPoint, Polarity, Statement, Vectors
from worker.pipeline.words import content_words, words

_SIMILARITY = 0.5
# Opinions on one aspect share their subject, so they start out closer.
_ASPECT_SIMILARITY = 0.6
_CLUSTERS_A_SIDE = 40
_SHORTLIST = 30
_COPIES = 3
_USAGE_REVIEWS = 50


@dataclass(frozen=True, kw_only=True, slots=True)
class Candidate:
    point: KeyPoint
    centre: Vectors
    details: frozenset[str]
    """The quote's words that say more than "it is good"."""
    weight: float
    is_copied: bool
    """It rests on copies of one review and nothing else."""


def find_candidates(group: Group, subject: Subject, max_words: int) -> list[Candidate]:
    """The weightiest first: widely said, readable, and close to what the group talks about."""
    theme, usage = _centre(group.statements), _Usage(group)
    clusters = sorted(_clusters(group, subject), key=len, reverse=True)
    candidates = []
    for side in Polarity:
        for statements in [each for each in clusters if each[0].polarity is side][
            :_CLUSTERS_A_SIDE
        ]:
            centre = _centre(statements)
            if point := _key_point(statements, centre, usage, max_words):
                weight = len(point.members) * min(point.quoted.readability / 0.7, 1)
                weight *= 0.6 + 0.4 * point.quoted.strength
                # With few voices the count says little, and other signs decide.
                signs = max(float(centre @ theme), 0.05) ** 2 * usage.plainness(point.quoted)
                weight *= signs ** (len(point.members) ** -0.5)
                details = subject.details(point.quoted.text)
                candidates.append(
                    Candidate(
                        point=point,
                        centre=centre,
                        details=details,
                        weight=round(weight, 4),
                        is_copied=len(point.members) == 1
                        and len({each.review.review_id for each in statements}) >= _COPIES,
                    )
                )
    return sorted(candidates, key=lambda each: (-each.weight, each.point.text))


def _clusters(group: Group, subject: Subject) -> Iterator[list[Statement]]:
    # "Great", "Love it" and "Five stars" are one point, however far apart their embeddings are.
    verdicts = defaultdict(list)
    # Embeddings put a claim right beside its denial, so the two never meet in one clustering.
    sides = defaultdict(list)
    for statement in group.statements:
        if statement.polarity is not Polarity.NEUTRAL and not subject.details(statement.text):
            verdicts[statement.polarity].append(statement)
        else:
            sides[statement.polarity, statement.negated].append(statement)
    yield from (verdicts[side] for side in sorted(verdicts))
    similarity = _SIMILARITY if group.aspect == OVERALL else _ASPECT_SIMILARITY
    for side in sorted(sides):
        for members in cluster(sides[side], similarity, subject.name_direction):
            yield from split_opposites(members)


def _key_point(
    statements: Sequence[Statement], centre: Vectors, usage: "_Usage", max_words: int
) -> KeyPoint | None:
    closeness = (np.stack([each.embedding for each in statements]) @ centre).round(4).tolist()
    ranked = sorted(zip(closeness, statements, strict=True), key=lambda pair: -pair[0])
    quotable = [
        (max(near, 0) ** 2 * each.readability * (0.5 + 0.5 * each.strength), each)
        for near, each in ranked
        if each.readability and len(each.text.split()) <= max_words
    ]
    if not quotable:
        return None
    # The count stands beside the quote, so the quote should say little that others do not.
    uses = Counter(word for each in statements for word in content_words(each.text))
    common = max(2.0, len(statements) / 25)

    def typicality(statement: Statement) -> float:
        said = content_words(statement.text)
        return (1 + sum(uses[word] >= common for word in said)) / (1 + len(said))

    shortlist = sorted(quotable, key=lambda pair: -pair[0])[:_SHORTLIST]
    power = min(len(statements) / 8, 1.5)
    quoted = max(
        shortlist,
        key=lambda pair: (
            pair[0]
            * typicality(pair[1]) ** power
            * usage.plainness(pair[1]) ** (len(statements) ** -0.5)
        ),
    )[1]
    members = _one_per_voice([quoted, *(each for _, each in ranked)])
    return KeyPoint(text=quote(quoted.text), quoted=quoted, members=members)


class _Usage:
    """How a sample of the group's reviews word things."""

    def __init__(self, group: Group) -> None:
        texts = sample_texts(group.reviews, _USAGE_REVIEWS)
        self._sampled = frozenset(texts)
        self._reviews_using = Counter(word for text in texts for word in set(words(text)))

    def plainness(self, statement: Statement) -> float:
        """High for a full sentence in words that other reviewers use too."""
        said, own = words(statement.text), statement.review.text in self._sampled
        others = sum(max(self._reviews_using[word] - own, 0) for word in set(said))
        return min(2 * (others + 1) / (len(said) + 3) / len(self._sampled), 1)


def _one_per_voice(statements: Sequence[Statement]) -> tuple[Statement, ...]:
    voices: dict[str, Statement] = {}
    for statement in statements:
        voices.setdefault(statement.review.voice, statement)
    return tuple(voices.values())


def _centre(statements: Sequence[Statement]) -> Vectors:
    total: Vectors = np.sum([each.embedding for each in statements], axis=0)
    return total / max(np.linalg.norm(total), np.float32(1e-9))
