"""Step 6: the paper's sentiment and ROUGE scores, and the share of supported sentences."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.values import Review, Scores, Summary

_TEXTS_PER_CHUNK = 32
_TOKEN = re.compile("[a-z0-9]+")


def sentiment_score(mean_rating: float, predicted_stars: int) -> float:
    return 1 - math.log(abs(mean_rating - predicted_stars) + 1, 6)


class Rouge:
    """ROUGE-n of one summary against many reviews at once: `rouge-score`'s values, unstemmed."""

    def __init__(self, reviews: Sequence[Review], n: int) -> None:
        self._n = n
        self._rows = {review.review_id: row for row, review in enumerate(reviews)}
        self._numbers = defaultdict[str, int](count().__next__)
        tokens = [_TOKEN.findall(review.text.lower()) for review in reviews]
        lengths = np.fromiter(map(len, tokens), int)
        rows = np.repeat(np.arange(len(reviews)), lengths)
        grams = self._grams(chain.from_iterable(tokens))
        is_within_one = rows[n - 1 :] == rows[: len(grams)]
        order = np.argsort(grams[is_within_one])
        self._sorted_grams = grams[is_within_one][order]
        self._their_rows = rows[n - 1 :][is_within_one][order]
        self._totals = np.maximum(lengths - n + 1, 1)

    def mean(self, summary: str, reviews: Sequence[Review]) -> tuple[float, float]:
        """Precision and recall, averaged over the reviews."""
        grams, counts = np.unique(self._grams(_TOKEN.findall(summary.lower())), return_counts=True)
        starts, ends = np.searchsorted(self._sorted_grams, [grams, grams + 1])
        overlap = np.zeros(len(self._totals))
        for start, end, most in zip(starts, ends, counts, strict=True):
            overlap += np.bincount(self._their_rows[start:end], minlength=len(overlap)).clip(
                0, most
            )
        rows = [self._rows[review.review_id] for review in reviews]
        precision = overlap[rows].mean() / max(counts.sum(), 1)
        return float(precision), float((overlap / self._totals)[rows].mean())

    def _grams(self, tokens: Iterable[str]) -> NDArray[np.int64]:
        """Each as one number."""
        numbers = np.fromiter(map(self._numbers.__getitem__, tokens), np.int64)
        return numbers if self._n == 1 else numbers[:-1] << 32 | numbers[1:]


def score(
    summaries: Sequence[Summary], reviews: Sequence[Review], workspace: Workspace
) -> list[Summary]:
    texts = {summary.text: summary for summary in summaries if summary.text}
    if not texts:
        return list(summaries)
    stars = dict(zip(texts, _predict_stars(texts, workspace), strict=True))
    with workspace.stopwatch.timing("score"):
        rouge1, rouge2 = Rouge(reviews, 1), Rouge(reviews, 2)

        def scores(summary: Summary, text: str) -> Scores:
            written = [review for review in summary.group.reviews if review.text]
            mean_rating = summary.group.mean_rating
            unigrams, bigrams = rouge1.mean(text, written), rouge2.mean(text, written)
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
