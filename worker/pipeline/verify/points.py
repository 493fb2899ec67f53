"""From seeds to key points: check each clause, drop repeats, and count who makes each point."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from worker.pipeline.aspects.terms import meanings
from worker.pipeline.cache import Workspace
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.seeds import Seed
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Review, Vectors
from worker.pipeline.verify.support import Pair, supported

_ALIKE_POINTS = 0.5
_RIVALS = 4
_TRIES = (0.3, 0.45)
"""An opinion is tried against its closest points in turn, if they are at least this close."""
_OWN_SEED = 0.15
_OWN_TOPIC = 0.1


def verified_points(
    seeds: Sequence[Seed],
    clauses: Mapping[Seed, str],
    opinions: Sequence[Opinion],
    safety: Safety,
    workspace: Workspace,
) -> list[KeyPoint]:
    """The most widely made first. A seed with no sound clause is worded by a quote."""
    sound = _sound_clauses(clauses, safety, workspace)
    worded = {seed: _worded(seed, sound.get(seed)) for seed in seeds}
    vectors = meanings([each.text for each in worded.values()], workspace)
    # A clause may take the place of a quote, whatever their sizes.
    in_order = sorted(seeds, key=lambda seed: seed not in sound)
    kept = _without_repeats([worded[seed] for seed in in_order], vectors, workspace)
    own = {opinion: worded[seed] for seed in seeds for opinion in seed.opinions}
    members = _members(kept, opinions, own, vectors, workspace)
    points = (_counted(point, members[point]) for point in kept if members[point])
    return sorted(points, key=lambda point: -len(point.members))


def _sound_clauses(
    clauses: Mapping[Seed, str], safety: Safety, workspace: Workspace
) -> dict[Seed, str]:
    """Each may be published, reads as the side that it is on, and follows from half its sources."""
    drafts = {
        seed: Review(review_id=seed.quoted.review.review_id, text=quote(clause))
        for seed, clause in clauses.items()
        if not safety.forbidden_spans(clause)
    }
    readings = dict(zip(drafts, read_reviews(list(drafts.values()), workspace), strict=True))
    pairs = {seed: [_pair(each, drafts[seed].text) for each in seed.sources] for seed in drafts}
    held = supported((pair for its in pairs.values() for pair in its), workspace)
    return {
        seed: clauses[seed]
        for seed, its in pairs.items()
        if {mark.polarity for mark in readings[seed].marks} == {seed.quoted.polarity}
        and 2 * sum(pair[:2] in held for pair in its) >= len(its)
    }


def _worded(seed: Seed, clause: str | None) -> KeyPoint:
    sources = seed.sources if clause else [seed.quoted]
    return KeyPoint(
        text=quote(clause or seed.quoted.text),
        clause=clause,
        polarity=seed.quoted.polarity,
        subject=seed.quoted.subject,
        sources=tuple(sources),
        members=(),
    )


def _without_repeats(
    points: Sequence[KeyPoint], vectors: Mapping[str, Vectors], workspace: Workspace
) -> list[KeyPoint]:
    """Of two alike points, one of which follows from the other, the first stays."""
    alike = [
        [
            other
            for other in points[:index]
            if other.polarity is point.polarity
            and vectors[other.text] @ vectors[point.text] >= _ALIKE_POINTS
            and (other.is_verdict, other.is_hazard) == (point.is_verdict, point.is_hazard)
        ]
        for index, point in enumerate(points)
    ]
    kept: list[KeyPoint] = []
    held = supported(
        (
            Pair(one.text, two.text)
            for point, others in zip(points, alike, strict=True)
            for other in others[:_RIVALS]
            for one, two in ((point, other), (other, point))
        ),
        workspace,
    )
    for point, others in zip(points, alike, strict=True):
        texts = (other.text for other in others if other in kept)
        if not any(held & {(point.text, text), (text, point.text)} for text in texts):
            kept.append(point)
    return kept


def _members(
    points: Sequence[KeyPoint],
    opinions: Sequence[Opinion],
    own: Mapping[Opinion, KeyPoint],
    vectors: Mapping[str, Vectors],
    workspace: Workspace,
) -> Mapping[KeyPoint, list[Opinion]]:
    """An opinion counts for one point at most: the closest that follows from it."""
    choices: dict[Opinion, list[KeyPoint]] = {}
    for side in {point.polarity for point in points}:
        its = [point for point in points if point.polarity is side]
        matrix = np.stack([vectors[point.text] for point in its])
        places = {point: index for index, point in enumerate(its)}
        subjects = np.array([point.subject for point in its])
        for opinion in (each for each in opinions if each.polarity is side):
            closeness = matrix @ opinion.embedding + _OWN_TOPIC * (subjects == opinion.subject)
            if (seeded := own.get(opinion)) in places:
                closeness[places[seeded]] += _OWN_SEED
            closest = zip(np.argsort(-closeness, kind="stable"), _TRIES, strict=False)
            choices[opinion] = [its[index] for index, least in closest if closeness[index] >= least]
    members = defaultdict(list)
    for turn in range(len(_TRIES)):
        tried = {each: _pair(each, c[turn].text) for each, c in choices.items() if len(c) > turn}
        held = supported(tried.values(), workspace)
        for opinion, pair in tried.items():
            if pair[:2] in held:
                members[choices.pop(opinion)[turn]].append(opinion)
    return members


def _counted(point: KeyPoint, opinions: Sequence[Opinion]) -> KeyPoint:
    """A point is under the aspect of most of its opinions, and has the same count there."""
    counts = Counter(aspect for each in opinions for aspect in each.aspects)
    aspects = {aspect for aspect in counts if 2 * counts[aspect] > len(opinions)}
    fitting = [each for each in opinions if aspects.issubset(each.aspects)]
    voices: dict[str, Opinion] = {}
    for opinion in sorted(
        fitting, key=lambda each: (each not in point.sources, -each.clarity, each.review.review_id)
    ):
        voices.setdefault(opinion.review.voice, opinion)
    return replace(point, aspects=frozenset(aspects), members=tuple(voices.values()))


def _pair(opinion: Opinion, claim: str) -> Pair:
    return Pair(quote(opinion.text), claim, (opinion.review.review_id,))
