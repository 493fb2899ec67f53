"""Step 6: the paper's sentiment and ROUGE scores, and the share of supported sentences."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.memory import Memory
from worker.pipeline.models.roles import Role
from worker.pipeline.values import Group, Review, Scores, Summary

_TEXTS_PER_CHUNK = 32
_BLOCK_REVIEWS = 1000
_TOKEN = re.compile("[a-z0-9]+")

_Pair = tuple[float, float]


def sentiment_score(mean_rating: float, predicted_stars: int) -> float:
    return 1 - math.log(abs(mean_rating - predicted_stars) + 1, 6)


class Rouge:
    """ROUGE-n of one summary against many reviews at once: `rouge-score`'s values, unstemmed."""

    def __init__(self, reviews: Sequence[Review], n: int, memory: Memory | None = None) -> None:
        """Reviews are indexed in blocks, so that an update indexes only one block again."""
        memory, self._n = memory or Memory(), n
        count = 1 << (len(reviews) // _BLOCK_REVIEWS).bit_length()
        blocks: list[list[Review]] = [[] for _ in range(count)]
        for review in reviews:
            blocks[crc32(review.review_id.encode()) % count].append(review)
        self._indexes = [memory.recall(_Index, tuple([r.text for r in its]), n) for its in blocks]
        self._rows = {each.review_id: row for row, each in enumerate(chain(*blocks))}
        self._totals = np.concatenate([each.totals for each in self._indexes])

    def mean(self, summary: str, reviews: Sequence[Review]) -> tuple[float, float]:
        """Precision and recall, averaged over the reviews."""
        grams, counts = np.unique(_grams(summary, self._n), return_counts=True)
        parts = [each.overlap(grams, counts) for each in self._indexes]
        rows = [self._rows[review.review_id] for review in reviews]
        overlap = np.concatenate(parts)[rows]
        precision = overlap.mean() / max(counts.sum(), 1)
        return float(precision), float((overlap / self._totals[rows]).mean())


class _Index:
    """Which of some texts hold each n-gram, and how often."""

    def __init__(self, texts: Sequence[str], n: int) -> None:
        grams = [_grams(text, n) for text in texts]
        lengths = np.fromiter(map(len, grams), int)
        self.totals = np.maximum(lengths, 1)
        joined = np.concatenate([np.empty(0, np.int64), *grams])
        order = np.argsort(joined, kind="stable")
        joined, rows = joined[order], np.repeat(np.arange(len(texts)), lengths)[order]
        firsts = np.flatnonzero(np.diff(joined, prepend=-1) | np.diff(rows, prepend=-1))
        self._grams, self._rows = joined[firsts], rows[firsts].astype(np.int32)
        self._counts = np.diff(firsts, append=len(joined)).astype(np.int32)

    def overlap(self, grams: NDArray[np.int64], counts: NDArray[np.intp]) -> NDArray[np.intp]:
        starts, ends = (np.searchsorted(self._grams, grams, side) for side in ("left", "right"))
        sizes = ends - starts
        held = np.arange(sizes.sum()) + np.repeat(ends - sizes.cumsum(), sizes)
        shared = np.minimum(self._counts[held], np.repeat(counts, sizes))
        return np.bincount(self._rows[held], shared, len(self.totals))


def _grams(text: str, n: int) -> NDArray[np.int64]:
    """Each as a hash of 64 bits."""
    tokens = _TOKEN.findall(text.lower())
    return np.fromiter(map(hash, tokens if n == 1 else pairwise(tokens)), np.int64)


def score(
    summaries: Sequence[Summary], reviews: Sequence[Review], workspace: Workspace
) -> list[Summary]:
    texts = {summary.text: summary for summary in summaries if summary.text}
    if not texts:
        return list(summaries)
    stars = dict(zip(texts, _predict_stars(texts, workspace), strict=True))
    with workspace.stopwatch.timing("score"):
        rouge1, rouge2 = (Rouge(reviews, n, workspace.memory) for n in (1, 2))

        def measured(group: Group, text: str) -> tuple[float | None, _Pair, _Pair]:
            written = [review for review in group.reviews if review.text]
            return group.mean_rating, rouge1.mean(text, written), rouge2.mean(text, written)

        def scores(summary: Summary, text: str) -> Scores:
            group = summary.group
            mean_rating, unigrams, bigrams = workspace.memory.kept(
                (score, group, text), lambda: measured(group, text)
            )
            cited = sum(bool(sentence.evidence) for sentence in summary.sentences)
            return Scores(
                predicted_stars=stars[text],
                sentiment_score=mean_rating and sentiment_score(mean_rating, stars[text]),
                rouge1_precision=unigrams[0],
                rouge1_recall=unigrams[1],
                rouge2_precision=bigrams[0],
                rouge2_recall=bigrams[1],
                support_score=cited / len(summary.sentences),
            )

        return [
            replace(each, scores=scores(each, each.text)) if each.text else each
            for each in summaries
        ]


def _predict_stars(texts: Mapping[str, Summary], workspace: Workspace) -> list[int]:
    def compute(chunk: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("score"):
            return [bytes([stars]) for stars in workspace.models.stars(chunk)]

    model = workspace.models.fingerprint(Role.SENTIMENT)
    requests = [
        Request(
            key=digest("stars", model, text),
            item=text,
            review_ids=_sources(summary),
        )
        for text, summary in texts.items()
    ]
    answers = workspace.stored_or_computed(
        "Scoring", requests, compute, chunk_cost=_TEXTS_PER_CHUNK
    )
    return [answer[0] for answer in answers]


def _sources(summary: Summary) -> set[str]:
    """A text that was not made from key points may have come from any review of the group."""
    return summary.sources or {review.review_id for review in summary.group.reviews}
