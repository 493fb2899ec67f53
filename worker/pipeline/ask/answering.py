"""Which of the retrieved sentences answer the question, if any do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.ask.retrieval import Passage, retrieve
from worker.pipeline.models.roles import Models, Role
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review, Span

ASKING_ROLES = (Role.EMBEDDING, Role.RANKER, Role.READER)

_READ = 30
# A logistic regression, fitted for the default models on model-labelled answers. The reader alone
# cannot abstain well: to it, "It does not work" answers "Does it work with Android Auto?".
_RELEVANCE, _SUBJECT, _MARGIN, _BIAS = 0.33, 2.1, 0.1, -0.8
_WIDEST_MARGIN = 8
"""The reader is far too sure that a fragment, such as "Easy to install", answers nothing."""
_LEAST_SCORE = 0.4


@dataclass(frozen=True, kw_only=True, slots=True)
class Reply:
    passage: Passage
    marked: Span | None
    """In the review, the words that the reader takes for the answer, if it singles out any."""
    score: float


def answer(question: str, reviews: Sequence[Review], safety: Safety, models: Models) -> list[Reply]:
    """Best first, with one for a review at most."""
    retrieved = retrieve(question, reviews, safety, models)
    if not retrieved:
        return []
    relevance = np.array(models.relevance(question, [each.text for each in retrieved]))
    fit = _RELEVANCE * relevance + _SUBJECT * np.array([each.subject for each in retrieved])
    best = np.argsort(-fit, kind="stable")[:_READ]
    passages = [retrieved[index] for index in best]
    read = models.answers([question] * len(passages), [each.text for each in passages])
    margins = np.clip([each.margin for each in read], -_WIDEST_MARGIN, _WIDEST_MARGIN)
    odds = np.exp(fit[best] + _MARGIN * margins + _BIAS)
    replies = [
        Reply(
            passage=passage,
            marked=its.span.shifted(passage.span.start) if its.margin > 0 else None,
            score=float(score),
        )
        for passage, its, score in zip(passages, read, odds / (1 + odds), strict=True)
        if score >= _LEAST_SCORE
    ]
    by_review: dict[str, Reply] = {}
    for reply in sorted(replies, key=lambda each: -each.score):
        by_review.setdefault(reply.passage.review.review_id, reply)
    return list(by_review.values())
