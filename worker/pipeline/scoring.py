"""Step 8: the paper's sentiment and ROUGE scores, and the share of supported sentences."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from rouge_score.tokenize import tokenize
from sklearn.feature_extraction import DictVectorizer

from worker.pipeline.models.roles import Role
from worker.pipeline.values import Review, Scores, Summary
from worker.pipeline.workspace import Request, Workspace, digest

_TEXTS_PER_CHUNK = 32


def sentiment_score(mean_rating: float, predicted_stars: int) -> float:
    return 1 - math.log(abs(mean_rating - predicted_stars) + 1, 6)


class Rouge:
    """ROUGE-n of one summary against many reviews at once: `rouge-score`'s values, unstemmed."""

    def __init__(self, reviews: Sequence[Review], n: int) -> None:
        self._n = n
        self._rows = {review.review_id: row for row, review in enumerate(reviews)}
        vectorizer = DictVectorizer(sort=False)
        self._counts = vectorizer.fit_transform(self._grams(each.text) for each in reviews).tocsc()
        self._columns: dict[str, int] = vectorizer.vocabulary_
        self._totals = np.asarray(self._counts.sum(axis=1)).ravel()

    def mean(self, summary: str, reviews: Sequence[Review]) -> tuple[float, float]:
        """Precision and recall, averaged over the reviews."""
        grams = self._grams(summary)
        known = [gram for gram in grams if gram in self._columns]
        rows = [self._rows[review.review_id] for review in reviews]
        shared = self._counts[:, [self._columns[gram] for gram in known]].tocsr()[rows].toarray()
        overlap = np.minimum(shared, [grams[gram] for gram in known]).sum(axis=1)
        precision = overlap / max(grams.total(), 1)
        recall = overlap / np.maximum(self._totals[rows], 1)
        return float(precision.mean()), float(recall.mean())

    def _grams(self, text: str) -> Counter[str]:
        tokens = tokenize(text, None)
        return Counter(tokens if self._n == 1 else map(" ".join, pairwise(tokens)))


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


def _sources(summary: Summary) -> list[str]:
    """A sentence that cites nothing may have come from any review of the group."""
    if all(sentence.evidence for sentence in summary.sentences):
        return [sentence.evidence[0].review.review_id for sentence in summary.sentences]
    return [review.review_id for review in summary.group.reviews]
