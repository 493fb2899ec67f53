"""Clusters of opinions that seem to agree. Each that some summary may need seeds a key point."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from worker.pipeline.meaning import typicality
from worker.pipeline.memory import Memory
from worker.pipeline.points.clustering import cluster
from worker.pipeline.recipe import Recipe
from worker.pipeline.sampling import sample_order
from worker.pipeline.table import OpinionTable, Rows
from worker.pipeline.values import ALL_RATINGS, GENERAL, OVERALL, Group, Opinion, Polarity

FEW_REVIEWERS = 15
"""Among more, what only one says is left out."""

# A handful of opinions on one topic and side share a point, however they word it.
_FEW_OPINIONS, _SIMILARITY_OF_FEW = 12, 0.45
_CLEAR = 0.4
_CLEAR_ALONE = 0.55
_SEEDS_A_SIDE = {(False, False): 12, (False, True): 6, (True, False): 3, (True, True): 1}
"""By whether the group is of one aspect, and of one rating."""
_SEEDS_A_TOPIC = 3
_HAZARD_SEEDS = 4


@dataclass(frozen=True, kw_only=True, slots=True)
class Turn:
    share: float
    """Of the usual number of seeds."""
    similarity: float
    sources: int


TURNS = (
    Turn(share=1, similarity=0.6, sources=4),
    Turn(share=1 / 2, similarity=0.45, sources=3),
    Turn(share=1 / 3, similarity=0.6, sources=1),
)
"""The later ones are for what no point counts yet: a complaint that is put in many ways, and then
one that the writer could not word from several opinions at once."""


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Seed:
    opinions: Sequence[Opinion]
    sources: Sequence[Opinion]
    """A few typical ones, by different reviewers, that a writer may see."""
    quoted: Opinion
    """The one that best speaks for the rest."""
    wants_prose: bool


class _Cluster(NamedTuple):
    rank: tuple[int, float, str]
    """The largest sorts first."""
    opinions: tuple[Opinion, ...]
    rows: Rows


def find_seeds(
    groups: Sequence[Group], rows: Rows, turn: Turn, recipe: Recipe, memory: Memory
) -> list[Seed]:
    """Among these rows of the groups' table, the largest first. All the groups share them."""
    groups = [each for each in groups if len(each.reviews) >= recipe.min_reviews]
    if not groups:
        return []
    table = groups[0].table
    ranked = sorted(_clusters(table, rows, turn, memory), key=lambda each: each.rank)
    clusters, labels = [each.opinions for each in ranked], np.full(len(table.opinions), -1)
    clustered = np.concatenate([rows[:0], *(each.rows for each in ranked)])
    labels[clustered] = np.repeat(np.arange(len(clusters)), list(map(len, clusters)))
    firsts = [each[0] for each in clusters]
    kinds = np.array([2 * e.is_hazard + (e.polarity is Polarity.POSITIVE) for e in firsts], np.intp)
    prose: dict[int, bool] = defaultdict(bool)
    for group in groups:
        for index in _needed(group, labels, firsts, kinds, turn.share):
            prose[index] |= recipe.wants_prose(group.aspect, group.rating)
    return [memory.recall(_seed, clusters[index], turn, prose[index]) for index in sorted(prose)]


def _is_fit(opinions: Sequence[Opinion]) -> bool:
    """With nobody to bear it out, an opinion has to be plain beyond doubt."""
    if _voices(opinions) == 1 and not opinions[0].is_hazard:
        return any(each.clarity * each.strength >= _CLEAR_ALONE for each in opinions)
    return any(map(_is_clear, opinions))


def _is_clear(opinion: Opinion) -> bool:
    """A hazard is named however it is put."""
    return opinion.clarity >= _CLEAR or (opinion.is_hazard and opinion.clarity > 0)


def _clusters(table: OpinionTable, rows: Rows, turn: Turn, memory: Memory) -> Iterator[_Cluster]:
    """Embeddings put a claim right beside its denial, so the two sides never meet."""
    rows = rows[~table.is_on(Polarity.NEUTRAL)[rows]]
    subjects = table.subjects[rows]
    distinct, firsts = np.unique(subjects, return_index=True)
    for subject in distinct[firsts.argsort()].tolist():
        its = rows[subjects == subject].tobytes()
        yield from memory.revise((table, subject, turn), _fit_clusters, table, its, turn)


def _fit_clusters(table: OpinionTable, rows: bytes, turn: Turn, memory: Memory) -> list[_Cluster]:
    opinions = table.at(np.frombuffer(rows, np.intp))
    first = opinions[0]
    is_loose = len(opinions) <= _FEW_OPINIONS and first.subject and not first.is_hazard
    clusters = cluster(opinions, _SIMILARITY_OF_FEW if is_loose else turn.similarity, memory)
    ranked = memory.for_each(_ranked, list(map(tuple, clusters)), partial(_ranked, table))
    return list(filter(None, ranked))


def _ranked(
    table: OpinionTable, clusters: Sequence[tuple[Opinion, ...]]
) -> Iterator[_Cluster | None]:
    for its in clusters:
        rank = -_voices(its), -max([each.clarity for each in its]), its[0].text
        yield _Cluster(rank, its, table.rows_of(its)) if _is_fit(its) else None


def _needed(
    group: Group, labels: Rows, firsts: Sequence[Opinion], kinds: Rows, share: float
) -> Iterator[int]:
    """Each side's largest in the group, spread over topics, and any hazards. For each cluster,
    `firsts` has its first opinion, and `kinds` a number for its side and whether it is a hazard."""
    table, rows = group.table, group.rows[labels[group.rows] >= 0]
    voiced = np.sort(labels[rows] << 32 | table.voices[rows])
    sizes = np.bincount(voiced[np.diff(voiced, prepend=-1) > 0] >> 32)
    is_aspect = group.aspect != OVERALL
    most = int(share * _SEEDS_A_SIDE[is_aspect, group.rating != ALL_RATINGS])
    # What one reviewer says is stated only where there is little else.
    is_small = table.count_voices(rows) <= FEW_REVIEWERS
    most_alone = (most + 1) // 2 if is_small else 0
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    for kind in set(kinds[order].tolist()):
        its = order[kinds[order] == kind].tolist()
        if firsts[its[0]].is_hazard:
            yield from its[: min(_HAZARD_SEEDS, most)]
            continue
        taken = Counter[str]()
        for index in its:
            if taken.total() >= (most if sizes[index] > 1 else most_alone):
                break
            subject = firsts[index].subject
            limit = 1 if subject == GENERAL else _SEEDS_A_TOPIC
            if is_aspect or not subject or taken[subject] < limit:
                taken[subject] += 1
                yield index


def _seed(opinions: Sequence[Opinion], turn: Turn, wants_prose: bool) -> Seed:
    closeness = typicality(opinions)
    clear = list(filter(_is_clear, opinions))
    typical = sorted(clear, key=lambda each: -closeness[each])[: max(len(clear) // 4, turn.sources)]
    # By hash, so that one more review seldom changes what the writer sees.
    typical.sort(key=lambda each: sample_order(each.text))
    voices = {each.review.voice: each for each in reversed(typical)}
    wordings = {each.text.lower(): each for each in typical if voices[each.review.voice] is each}
    quoted = max(clear, key=lambda each: closeness[each] * each.polish)
    return Seed(
        opinions=opinions,
        sources=list(wordings.values())[: turn.sources] if turn.sources > 1 else [quoted],
        quoted=quoted,
        wants_prose=wants_prose,
    )


def _voices(opinions: Sequence[Opinion]) -> int:
    return len({each.review.voice for each in opinions})
