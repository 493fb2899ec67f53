"""Clusters of opinions that seem to agree. Each that some summary may need seeds a key point."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.points.clustering import cluster
from worker.pipeline.recipe import Recipe
from worker.pipeline.sampling import sample_order
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, Opinion, Polarity

FEW_REVIEWERS = 15
"""Among more, what only one says is left out."""

_SIMILARITY = 0.5
# A handful of opinions on one topic and side share a point, however they word it.
_FEW_OPINIONS, _SIMILARITY_OF_FEW = 12, 0.33
_SOURCES = 4
_CLEAR = 0.4
_CLEAR_ALONE = 0.55
_SEEDS_A_SIDE = {(False, False): 12, (False, True): 6, (True, False): 3, (True, True): 1}
"""By whether the group is of one aspect, and of one rating."""
_SEEDS_A_TOPIC = 3
_HAZARD_SEEDS = 3


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Seed:
    opinions: Sequence[Opinion]
    sources: Sequence[Opinion]
    """A few typical ones, by different reviewers, that a writer may see."""
    quoted: Opinion
    """The one that best speaks for the rest."""
    wants_prose: bool


def find_seeds(
    groups: Sequence[Group], opinions: Sequence[Opinion], share: float, recipe: Recipe
) -> list[Seed]:
    """The largest first, and this share of the usual number. All the groups share them."""
    clusters = [its for its in _clusters(opinions) if _is_fit(its)]
    clusters.sort(key=lambda its: (-_voices(its), -max(each.clarity for each in its), its[0].text))
    index_of = {opinion: index for index, its in enumerate(clusters) for opinion in its}
    prose: dict[int, bool] = defaultdict(bool)
    for group in groups:
        wants_prose = recipe.wants_prose(group.aspect, group.rating)
        if len(group.reviews) >= recipe.min_reviews:
            for index in _needed(group, index_of, clusters, share):
                # One person's report of a hazard is too grave to reword.
                is_lone_hazard = clusters[index][0].is_hazard and _voices(clusters[index]) == 1
                prose[index] |= wants_prose and not is_lone_hazard
    return [_seed(clusters[index], wants_prose=prose[index]) for index in sorted(prose)]


def _is_fit(opinions: Sequence[Opinion]) -> bool:
    """With nobody to bear it out, an opinion has to be plain beyond doubt."""
    if _voices(opinions) == 1 and not opinions[0].is_hazard:
        return any(each.clarity * each.strength >= _CLEAR_ALONE for each in opinions)
    return any(each.clarity >= _CLEAR for each in opinions)


def _clusters(opinions: Sequence[Opinion]) -> Iterator[list[Opinion]]:
    """Embeddings put a claim right beside its denial, so the two sides never meet."""
    buckets = defaultdict(list)
    for opinion in opinions:
        if opinion.polarity is not Polarity.NEUTRAL:
            buckets[opinion.polarity, opinion.subject].append(opinion)
    for its in buckets.values():
        is_loose = len(its) <= _FEW_OPINIONS and its[0].topics and not its[0].is_hazard
        yield from cluster(its, _SIMILARITY_OF_FEW if is_loose else _SIMILARITY)


def _needed(
    group: Group, index_of: dict[Opinion, int], clusters: Sequence[Sequence[Opinion]], share: float
) -> Iterator[int]:
    """Each side's largest in the group, spread over topics, and any hazards."""
    voiced = {(index_of[each], each.review.voice) for each in group.opinions if each in index_of}
    sizes = Counter(index for index, _ in voiced)
    is_aspect = group.aspect != OVERALL
    most = int(share * _SEEDS_A_SIDE[is_aspect, group.rating != ALL_RATINGS])
    # What one reviewer says is stated only where there is little else.
    is_small = len({voice for _, voice in voiced}) <= FEW_REVIEWERS
    most_alone = (most + 1) // 2 if is_small else 0
    sides, topics = Counter[Polarity](), Counter[tuple[Polarity, str]]()
    for index in sorted(sizes, key=lambda index: (-sizes[index], index)):
        first = clusters[index][0]
        topic = first.polarity, first.subject
        if first.is_hazard:
            is_needed = topics[topic] < min(_HAZARD_SEEDS, most)
        else:
            has_room = is_aspect or not first.topics or topics[topic] < _SEEDS_A_TOPIC
            room = most if sizes[index] > 1 else most_alone
            is_needed = sides[first.polarity] < room and has_room
            sides[first.polarity] += is_needed
        if is_needed:
            topics[topic] += 1
            yield index


def _seed(opinions: Sequence[Opinion], *, wants_prose: bool) -> Seed:
    vectors = np.stack([each.embedding for each in opinions])
    closeness = dict(zip(opinions, (vectors @ vectors.mean(0)).round(3).tolist(), strict=True))
    clear = [each for each in opinions if each.clarity >= _CLEAR]
    typical = sorted(clear, key=lambda each: -closeness[each])[: max(len(clear) // 2, _SOURCES)]
    # By hash, so that one more review seldom changes what the writer sees.
    typical.sort(key=lambda each: sample_order(each.text))
    voices = {each.review.voice: each for each in reversed(typical)}
    wordings = {each.text.lower(): each for each in typical if voices[each.review.voice] is each}
    return Seed(
        opinions=opinions,
        sources=list(wordings.values())[:_SOURCES],
        quoted=max(clear, key=lambda each: closeness[each] * each.clarity),
        wants_prose=wants_prose,
    )


def _voices(opinions: Sequence[Opinion]) -> int:
    return len({each.review.voice for each in opinions})
