"""Agglomerative clustering at a cost that is linear in the number of opinions."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from worker.pipeline.meaning import stacked_vectors
from worker.pipeline.sampling import sample_order
from worker.pipeline.values import Opinion

SAMPLE_SIZE = 1000
_ASSIGNMENT_ROWS = 4096


def cluster(opinions: Sequence[Opinion], similarity: float) -> list[list[Opinion]]:
    """Gather opinions whose mean cosine similarity is at least `similarity`.

    Only a sample is clustered. The rest join the closest cluster, or none. The sample is the
    smallest hashes, which does not depend on arrival order and barely moves with one review.
    """
    ordered = sorted(opinions, key=lambda each: sample_order(each.text))
    if len(ordered) < 2:
        return [ordered] if ordered else []
    # A text that is repeated takes one place in the sample.
    firsts: dict[str, Opinion] = {}
    for opinion in ordered:
        if len(firsts) < SAMPLE_SIZE:
            firsts.setdefault(opinion.text, opinion)
    if len(firsts) == 1:
        return [ordered]
    sample = stacked_vectors(list(firsts.values()))
    labels = AgglomerativeClustering(
        n_clusters=None, metric="precomputed", linkage="average", distance_threshold=1 - similarity
    ).fit_predict(np.maximum(1 - sample @ sample.T, 0))
    label_of = dict(zip(firsts, labels.tolist(), strict=True))

    clusters: dict[int, list[Opinion]] = defaultdict(list)
    rest = []
    for opinion in ordered:
        if opinion.text in label_of:
            clusters[label_of[opinion.text]].append(opinion)
        else:
            rest.append(opinion)
    if rest:
        sizes = np.bincount(labels)
        means = np.stack([sample[labels == label].mean(0) for label in range(len(sizes))])
        for start in range(0, len(rest), _ASSIGNMENT_ROWS):
            rows = rest[start : start + _ASSIGNMENT_ROWS]
            closeness = stacked_vectors(rows) @ means.T
            # Of the clusters that are close enough, the largest: agglomeration would have gone on
            # to merge the others into it.
            fit = np.where(closeness >= similarity, closeness + 0.05 * np.log(sizes), 0)
            for opinion, label, best in zip(rows, fit.argmax(1), fit.max(1), strict=True):
                if best:
                    clusters[int(label)].append(opinion)
    return list(clusters.values())
