"""Gather a group's opinions into possible key points, and choose the words for each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.points.agreement import Agreement, Phrases, phrases
from worker.pipeline.points.clustering import cluster
from worker.pipeline.points.opposites import split_opposites
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.subject import Subject
from worker.pipeline.values import OVERALL, Group, KeyPoint, Opinion, Polarity, Vectors
from worker.pipeline.words import content_words, is_negated

_SIMILARITY = 0.6
# Statements start out closer if they share an aspect.
_ASPECT_SIMILARITY = 0.62
_CLUSTERS_A_SIDE = 40
_SHORTLIST = 30
_COPIES = 3
_FEW_REVIEWS = 50


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Candidate:
    point: KeyPoint
    centre: Vectors
    details: frozenset[str]
    """The quote's words that say more than "it is good"."""
    wording: Phrases
    weight: float
    is_copied: bool
    """It rests on copies of one review and nothing else."""


def find_candidates(
    group: Group, subject: Subject, agreement: Agreement, max_words: int
) -> list[Candidate]:
    """The weightiest first: widely said, plainly an opinion, and readable."""
    taken, candidates = Counter[Polarity](), []
    for opinions in sorted(_clusters(group, subject), key=len, reverse=True):
        taken[opinions[0].polarity] += 1
        # Nothing but its wording could rank a cluster of one, so small groups need more of them.
        if taken[opinions[0].polarity] > _CLUSTERS_A_SIDE / min(len(opinions), 2):
            continue
        vectors = np.stack([each.embedding for each in opinions])
        centre = vectors.sum(0) / max(np.linalg.norm(vectors.sum(0)), np.float32(1e-9))
        if point := _key_point(opinions, vectors @ centre, agreement, max_words):
            quoted, voices = point.quoted, len(point.members)
            copies = len({each.review.review_id for each in opinions}) if voices == 1 else 0
            weight = voices * min(quoted.clarity / 0.7, 1) * (0.6 + 0.4 * quoted.strength)
            candidates.append(
                Candidate(
                    point=point,
                    centre=centre,
                    details=subject.details(quoted),
                    wording=phrases(point.text),
                    weight=round(weight, 4),
                    is_copied=copies >= _COPIES,
                )
            )
    return sorted(candidates, key=lambda each: (-each.weight, each.point.text))


def _clusters(group: Group, subject: Subject) -> Iterator[list[Opinion]]:
    # "Great", "Love it" and "Five stars" are one point, however far apart their embeddings are.
    verdicts = defaultdict(list)
    # Embeddings put a claim right beside its denial, so the two never meet in one clustering.
    sides: dict[tuple[Polarity, bool], list[Opinion]] = defaultdict(list)
    # Plain facts only fill out the summary of a few reviews.
    wants_facts = len(group.reviews) <= _FEW_REVIEWS
    for opinion in group.opinions:
        is_fact = opinion.polarity is Polarity.NEUTRAL
        if not (is_fact or subject.details(opinion)):
            verdicts[opinion.polarity].append(opinion)
        elif not is_fact or wants_facts or opinion.aspects:
            sides[opinion.polarity, is_negated(opinion.text)].append(opinion)
    yield from (verdicts[side] for side in sorted(verdicts))
    similarity = _SIMILARITY if group.aspect == OVERALL else _ASPECT_SIMILARITY
    for side in sorted(sides):
        for members in cluster(sides[side], similarity):
            yield from split_opposites(members)


def _key_point(
    opinions: Sequence[Opinion], closeness: Vectors, agreement: Agreement, max_words: int
) -> KeyPoint | None:
    pairs = zip(closeness.round(4).tolist(), opinions, strict=True)
    ranked = sorted(pairs, key=lambda pair: -pair[0])
    quotable = [
        (max(near, 0) ** 2 * each.clarity * (0.5 + 0.5 * each.strength), each)
        for near, each in ranked
        if each.clarity and len(each.text.split()) <= max_words
    ]
    if not quotable:
        return None
    # The count stands beside the quote, so the quote should say little that others do not.
    uses = Counter(word for each in opinions for word in content_words(each.text))
    common = max(2.0, len(opinions) / 25)

    def typicality(opinion: Opinion) -> float:
        said = content_words(opinion.text)
        return (1 + sum(uses[word] >= common for word in said)) / (1 + len(said))

    shortlist = sorted(quotable, key=lambda pair: -pair[0])[:_SHORTLIST]
    power = min(len(opinions) / 8, 1)
    quoted = max(
        shortlist,
        key=lambda pair: (
            pair[0]
            * typicality(pair[1]) ** power
            * agreement.of(pair[1], phrases(pair[1].text)) ** (0.3 + len(opinions) ** -0.5)
        ),
    )[1]
    members = _one_per_voice([quoted, *(each for _, each in ranked)])
    return KeyPoint(text=quote(quoted.text), quoted=quoted, members=members)


def _one_per_voice(opinions: Sequence[Opinion]) -> tuple[Opinion, ...]:
    voices: dict[str, Opinion] = {}
    for opinion in opinions:
        voices.setdefault(opinion.review.voice, opinion)
    return tuple(voices.values())
