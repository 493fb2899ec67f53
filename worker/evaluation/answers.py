"""Exact match and F1 of a reader, as SQuAD defines them, through the pipeline's own decoding."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from worker.evaluation.questions import Question
from worker.pipeline.models.roles import Answer
from worker.pipeline.progress import Progress

THRESHOLD_FIELD = "no_answer_threshold"
"""In a reader's config.json: it abstains where its margin is below this."""

Read = Callable[[Sequence[str], Sequence[str]], Sequence[Answer]]

_QUESTIONS_PER_CHUNK = 64
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def answer_all(read: Read, questions: Sequence[Question], progress: Progress) -> list[Answer]:
    progress.begin("Answering questions", len(questions))
    answers: list[Answer] = []
    for first in range(0, len(questions), _QUESTIONS_PER_CHUNK):
        chunk = questions[first : first + _QUESTIONS_PER_CHUNK]
        answers += read([each.text for each in chunk], [each.passage for each in chunk])
        progress.advance(len(chunk))
    return answers


def reader_scores(
    questions: Sequence[Question], answers: Sequence[Answer], threshold: float
) -> dict[str, float]:
    """In percent. As on SQuAD 1.1, nobody abstains on a set where every question has an answer."""
    spans = [answer.span.of(q.passage) for q, answer in zip(questions, answers, strict=True)]
    answerable = [index for index, question in enumerate(questions) if question.answers]
    may_abstain = len(answerable) < len(questions)
    said = [
        "" if may_abstain and answer.margin < threshold else span
        for span, answer in zip(spans, answers, strict=True)
    ]

    def mean(measure: Callable[[str, str], float], texts: list[str], rows: Sequence[int]) -> float:
        return 100 * fmean(
            max(measure(texts[row], truth) for truth in questions[row].answers or [""])
            for row in rows
        )

    everything = range(len(questions))
    scores = {"exact_match": mean(_exact, said, everything), "f1": mean(f1, said, everything)}
    if may_abstain:
        scores["f1_always_abstaining"] = 100 * (1 - len(answerable) / len(questions))
    if may_abstain and answerable:
        scores["answerable_f1"] = mean(f1, said, answerable)
        scores["answerable_f1_never_abstaining"] = mean(f1, spans, answerable)
    return scores


def f1(said: str, truth: str) -> float:
    ours, theirs = Counter(_normalised(said)), Counter(_normalised(truth))
    if not (ours and theirs):
        return float(ours == theirs)
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _exact(said: str, truth: str) -> float:
    return float(_normalised(said) == _normalised(truth))


def _normalised(text: str) -> list[str]:
    return re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()
