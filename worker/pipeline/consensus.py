"""Step 5: gather a group's statements into key points, each with one polarity and a count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.clustering import cluster
from worker.pipeline.opposites import split_opposites
from worker.pipeline.proportion import sides_to_show
from worker.pipeline.quoting import quote
from worker.pipeline.values import OVERALL, Group, KeyPoint, Polarity, Statement, Vectors
from worker.pipeline.words import content_words

MAX_KEY_POINTS = 8
_SIMILARITY = 0.5
# Opinions on one aspect share their subject, so they start out closer.
_ASPECT_SIMILARITY = 0.58
_SAME_POINT = 0.8
_READABLE = 0.3
_COPY_CHARS = 40
_ENOUGH_POINTS = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class _Candidate:
    point: KeyPoint
    centre: Vectors
    weight: float


def find_key_points(group: Group, max_words: int) -> tuple[KeyPoint, ...]:
    """The most widely made points first."""
    if not group.statements:
        return ()
    theme = _centre(group.statements)
    clusters = sorted(_clusters(group), key=len, reverse=True)
    candidates = [
        candidate
        for side in Polarity
        for members in [each for each in clusters if each[0].polarity is side][:40]
        if (candidate := _candidate(members, theme, max_words))
    ]
    candidates.sort(key=lambda each: (-each.weight, each.point.text))
    chosen = [each.point for each in _choose(candidates, sides_to_show(group))]
    return tuple(sorted(chosen, key=lambda point: -len(point.members)))


def _clusters(group: Group) -> Iterator[list[Statement]]:
    # Embeddings put a claim right beside its denial, so the two never meet in one clustering.
    sides = defaultdict(list)
    for statement in group.statements:
        sides[statement.polarity, statement.negated].append(statement)
    for side in sorted(sides):
        similarity = _SIMILARITY if group.aspect == OVERALL else _ASPECT_SIMILARITY
        for members in cluster(sides[side], similarity):
            yield from split_opposites(members)


def _candidate(
    statements: Sequence[Statement], theme: Vectors, max_words: int
) -> _Candidate | None:
    centre = _centre(statements)
    closeness = (np.stack([each.embedding for each in statements]) @ centre).round(4).tolist()
    ranked = sorted(zip(closeness, statements, strict=True), key=lambda pair: -pair[0])
    quotable = [
        (near**2 * each.readability * (0.6 + 0.4 * each.strength), each)
        for near, each in ranked
        if each.readability and len(each.text.split()) <= max_words
    ]
    if not quotable:
        return None
    quoted = max(quotable, key=lambda pair: pair[0])[1]
    members = _one_per_voice([quoted, *(each for _, each in ranked)])
    weight = len(members) * min(quoted.readability / 0.7, 1) * (1 + float(centre @ theme))
    if quoted.polarity is Polarity.NEUTRAL:
        weight *= 0.3
    point = KeyPoint(text=quote(quoted.text), quoted=quoted, members=members)
    return _Candidate(point=point, centre=centre, weight=round(weight, 4))


def _one_per_voice(statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """Many people write "Great"; copies of a longer review are one person."""
    voices: dict[object, Statement] = {}
    for statement in statements:
        review = statement.review
        is_copyable = len(review.text) >= _COPY_CHARS
        voices.setdefault(review.text.casefold() if is_copyable else (review.review_id,), statement)
    return tuple(voices.values())


def _choose(candidates: Sequence[_Candidate], sides: Sequence[Polarity]) -> list[_Candidate]:
    chosen: list[_Candidate] = []
    for side in sides:
        chosen += [each for each in candidates if each.point.polarity is side][:1]
    for candidate in candidates:
        if len(chosen) == MAX_KEY_POINTS:
            break
        point = candidate.point
        if chosen and point.quoted.readability < _READABLE:
            continue
        if len(point.members) == 1 and len(chosen) >= _ENOUGH_POINTS:
            continue
        if not any(_repeats(candidate, other) for other in chosen):
            chosen.append(candidate)
    return sorted(chosen, key=lambda each: -each.weight)


def _repeats(candidate: _Candidate, other: _Candidate) -> bool:
    said, before = content_words(candidate.point.text), content_words(other.point.text)
    if said == before:
        return True
    if candidate.point.polarity is not other.point.polarity:
        return False
    pair = [candidate.point.quoted, other.point.quoted]
    if pair[0].negated != pair[1].negated or len(split_opposites(pair)) > 1:
        return False
    alike = max(candidate.centre @ other.centre, pair[0].embedding @ pair[1].embedding)
    return said <= before or bool(alike >= _SAME_POINT)


def _centre(statements: Sequence[Statement]) -> Vectors:
    total: Vectors = np.sum([each.embedding for each in statements], axis=0)
    return total / max(np.linalg.norm(total), np.float32(1e-9))
