"""A question's answers in reviewers' own words, with nothing stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from db.browsing import StoredReview
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.progress import Progress
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.values import Review


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer:
    """`text` is a sentence: the review's text from `start_char` to `end_char`."""

    review_id: str
    text: str
    start_char: int
    end_char: int
    marked_start_char: int | None
    """With `marked_end_char`, the words that the reader takes for the answer, if it picks any."""
    marked_end_char: int | None
    score: float
    """Up to 1. It says that the sentence answers the question, not that the reviewer is right."""
    rating: float | None
    created_at: datetime | None


@dataclass(frozen=True, kw_only=True, slots=True)
class AnswerReport:
    product_id: str
    question: str
    answers: tuple[Answer, ...]
    """Best first, each from another review. Empty if none was found."""
    review_count: int
    """The reviews that were searched: those that have text and are not hidden."""
    hidden_count: int


def find_answers(
    question: str,
    stored: Sequence[StoredReview],
    recipe: Recipe,
    holder: ModelHolder,
    progress: Progress,
) -> list[Answer]:
    from worker.pipeline.ask.answering import ASKING_ROLES, answer

    if not stored:
        return []
    progress.begin("Loading models", None)
    holder.models.load(ASKING_ROLES, progress)
    progress.begin("Reading reviews", None)
    reviews = [
        Review(review_id=r.review_id, text=r.text, rating=r.rating, created_at=r.created_at)
        for r in stored
    ]
    return [
        Answer(
            review_id=each.passage.review.review_id,
            text=each.passage.text,
            start_char=each.passage.span.start,
            end_char=each.passage.span.end,
            marked_start_char=each.marked.start if each.marked else None,
            marked_end_char=each.marked.end if each.marked else None,
            score=round(each.score, 3),
            rating=each.passage.review.rating,
            created_at=each.passage.review.created_at,
        )
        for each in answer(question, reviews, Safety(recipe.never_quote), holder.models)
    ]
