"""From seeds to key points: check each clause, drop repeats, and count who makes each point."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from worker.pipeline.aspects.terms import meanings
from worker.pipeline.cache import Workspace
from worker.pipeline.models.roles import Clause, Mark
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.seeds import Seed
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Review
from worker.pipeline.verify.support import Pair, supported

_CONFIDENT = 0.58
_PLAIN = 0.6
_QUOTABLE = 0.7
_ALIKE_POINTS = 0.5
_RIVALS = 4
_TRIES = (0.3, 0.45)
"""An opinion is tried against its closest points in turn, if they are at least this close."""
_OWN_SEED = 0.15
_OWN_TOPIC = 0.1


def verified_points(
    seeds: Sequence[Seed],
    clauses: Mapping[Seed, Clause],
    earlier: Sequence[KeyPoint],
    opinions: Sequence[Opinion],
    safety: Safety,
    workspace: Workspace,
) -> tuple[list[KeyPoint], list[Opinion]]:
    """The earlier points with the seeds' new ones, and those of the opinions that make none.

    A seed with no sound clause is worded by a quote, if it has one that reads well.
    """
    sound = _sound_clauses(clauses, safety, workspace)
    seeds = [e for e in seeds if e in sound or e.quoted.is_hazard or e.quoted.clarity >= _QUOTABLE]
    texts = {
        seed: quote(clauses[seed].text if seed in sound else seed.quoted.text) for seed in seeds
    }
    vectors = meanings(list(texts.values()), workspace)
    worded = {
        seed: KeyPoint(
            text=text,
            clause=clauses[seed].text if seed in sound else None,
            polarity=seed.quoted.polarity,
            subject=sound.get(seed, seed.quoted.subject),
            confidence=clauses[seed].confidence if seed in sound else seed.quoted.clarity,
            meaning=vectors[text],
            sources=tuple(seed.sources) if seed in sound else (seed.quoted,),
            members=(),
        )
        for seed, text in texts.items()
    }
    # A clause may take the place of a quote, whatever their sizes.
    in_order = [worded[seed] for seed in sorted(seeds, key=lambda seed: seed not in sound)]
    new = _without_repeats(earlier, in_order, workspace)
    own = {opinion: worded[seed] for seed in seeds for opinion in seed.opinions}
    members = _members(new, opinions, own, workspace)
    counted = {each for its in members.values() for each in its}
    points = [*earlier, *(_counted(point, members[point]) for point in new if point in members)]
    return points, [each for each in opinions if each not in counted]


def _sound_clauses(
    clauses: Mapping[Seed, Clause], safety: Safety, workspace: Workspace
) -> dict[Seed, str]:
    """The subject of each that is safe, reads as its seed does, and follows from its sources."""
    drafts = {
        seed: Review(review_id=seed.quoted.review.review_id, text=quote(clause.text))
        for seed, clause in clauses.items()
        if clause.confidence >= _CONFIDENT and not safety.forbidden_spans(clause.text)
    }
    readings = zip(drafts, read_reviews(list(drafts.values()), workspace), strict=True)
    marks = {seed: each.marks[0] for seed, each in readings if _is_plain(each.marks, seed.quoted)}
    pairs = {seed: [_pair(each, drafts[seed].text) for each in seed.sources] for seed in marks}
    held = supported((pair for its in pairs.values() for pair in its), workspace)
    return {
        seed: seed.quoted.subject
        if seed.quoted.is_hazard or seed.quoted.subject in marks[seed].topics
        else next(iter(marks[seed].topics), "")
        for seed, its in pairs.items()
        if 2 * sum(pair[:2] in held for pair in its) >= len(its)
    }


def _is_plain(marks: Sequence[Mark], opinion: Opinion) -> bool:
    return bool(marks) and all(
        (each.polarity, each.is_hazard) == (opinion.polarity, opinion.is_hazard)
        and min(each.strength, each.clarity) >= _PLAIN
        for each in marks
    )


def _without_repeats(
    earlier: Sequence[KeyPoint],
    points: Sequence[KeyPoint],
    workspace: Workspace,
) -> list[KeyPoint]:
    """Of two alike points, one of which follows from the other, the first stays."""

    def rivals(point: KeyPoint, before: Sequence[KeyPoint]) -> list[KeyPoint]:
        closeness = {
            other: other.meaning @ point.meaning
            for other in before
            if other.text == point.text
            or (other.polarity, other.is_verdict, other.is_hazard)
            == (point.polarity, point.is_verdict, point.is_hazard)
        }
        alike = (each for each in closeness if closeness[each] >= _ALIKE_POINTS)
        return sorted(alike, key=lambda each: -closeness[each])[:_RIVALS]

    def both_ways(one: KeyPoint, other: KeyPoint) -> set[tuple[str, str]]:
        return {(one.text, other.text), (other.text, one.text)}

    alike = {point: rivals(point, [*earlier, *points[:at]]) for at, point in enumerate(points)}
    pairs = {pair for point in points for other in alike[point] for pair in both_ways(point, other)}
    held = supported((Pair(*each) for each in sorted(pairs)), workspace)
    dropped = set()
    for point in points:
        if any(held & both_ways(point, other) for other in alike[point] if other not in dropped):
            dropped.add(point)
    return [each for each in points if each not in dropped]


def _members(
    points: Sequence[KeyPoint],
    opinions: Sequence[Opinion],
    own: Mapping[Opinion, KeyPoint],
    workspace: Workspace,
) -> Mapping[KeyPoint, list[Opinion]]:
    """An opinion counts for one point at most: the closest that follows from it."""
    choices: dict[Opinion, list[KeyPoint]] = {}
    for side in {point.polarity for point in points}:
        its = [point for point in points if point.polarity is side]
        matrix = np.stack([point.meaning for point in its])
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
