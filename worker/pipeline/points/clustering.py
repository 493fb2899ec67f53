"""Agglomerative clustering at a cost that is linear in the number of opinions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from worker.pipeline.meaning import stacked_vectors
from worker.pipeline.memory import Memory
from worker.pipeline.sampling import sample_order
from worker.pipeline.values import Opinion

SAMPLE_SIZE = 1000
_ASSIGNMENT_ROWS = 4096


def cluster(opinions: Sequence[Opinion], similarity: float, memory: Memory) -> list[list[Opinion]]:
    """Gather opinions whose mean cosine similarity is at least `similarity`.

    Only a sample is clustered. The rest join the closest cluster, or none. The sample is the
    smallest hashes, which does not depend on arrival order and barely moves with one review.
    """
    ordered = sorted(opinions, key=lambda each: sample_order(each.text))
    # A text that is repeated takes one place in the sample.
    firsts: dict[str, Opinion] = {}
    for opinion in ordered:
        if len(firsts) == SAMPLE_SIZE:
            break
        firsts.setdefault(opinion.text, opinion)
    if len(firsts) < 2:
        return [ordered] if ordered else []
    sample = memory.recall(_Sample, tuple(firsts.values()), similarity)

    clusters: dict[int, list[Opinion]] = defaultdict(list)
    rest = []
    for opinion in ordered:
        if opinion.text in sample.label_of:
            clusters[sample.label_of[opinion.text]].append(opinion)
        else:
            rest.append(opinion)
    for opinion, label in zip(rest, memory.for_each(sample, rest, sample.joined_by), strict=True):
        if label is not None:
            clusters[label].append(opinion)
    return list(clusters.values())


class _Sample:
    def __init__(self, opinions: Sequence[Opinion], similarity: float) -> None:
        self._opinions, self._similarity = opinions, similarity
        vectors = stacked_vectors(opinions)
        self._labels = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=1 - similarity
        ).fit_predict(np.maximum(1 - vectors @ vectors.T, 0))
        self.label_of = dict(zip([e.text for e in opinions], self._labels.tolist(), strict=True))

    def joined_by(self, opinions: Sequence[Opinion]) -> Iterator[int | None]:
        """Of the clusters that are close enough to each, the largest: agglomeration would have
        gone on to merge the others into it."""
        sizes = np.bincount(self._labels)
        # In single precision, a cosine would depend on the rows that it is worked out with.
        vectors = stacked_vectors(self._opinions)[self._labels.argsort()].astype(float)
        means = np.add.reduceat(vectors, sizes.cumsum() - sizes) / sizes[:, None]
        for start in range(0, len(opinions), _ASSIGNMENT_ROWS):
            closeness = stacked_vectors(opinions[start : start + _ASSIGNMENT_ROWS]) @ means.T
            fit = np.where(closeness >= self._similarity, closeness + 0.05 * np.log(sizes), 0)
            for label, best in zip(fit.argmax(1).tolist(), fit.max(1).tolist(), strict=True):
                yield label if best else None
