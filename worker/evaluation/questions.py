"""Questions with their answers, from SQuAD's JSON or SubjQA's CSV."""

import csv
import io
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from worker.pipeline.errors import RecipeError
from worker.pipeline.values import Span

_NOT_FOUND = "ANSWERNOTFOUND"
_FORMATS = "Give SQuAD's JSON or SubjQA's CSV."


@dataclass(frozen=True, kw_only=True, slots=True)
class Question:
    text: str
    passage: str
    labels: tuple[Span | None, ...]
    """What each annotator marked. None is "no answer"."""

    @property
    def answers(self) -> list[str]:
        """Empty only if nobody found one."""
        return [label.of(self.passage) for label in self.labels if label]


def read_questions(path: Path) -> list[Question]:
    try:
        text = path.read_bytes().decode("utf-8-sig")
        questions = _squad(text) if text.lstrip().startswith(("{", "[")) else _subjqa(text)
    except OSError as error:
        raise RecipeError(f"Cannot read {path}: {error.strerror}.") from None
    except KeyError as error:
        raise RecipeError(f"{path} has no field {error}. {_FORMATS}") from None
    except (ValueError, TypeError, AttributeError, RecursionError, csv.Error) as error:
        raise RecipeError(f"{path} cannot be read: {str(error)[:120]}. {_FORMATS}") from None
    questions = [each for each in questions if each.text and each.passage.strip()]
    if not questions:
        raise RecipeError(f"{path} holds no questions. {_FORMATS}")
    return questions


def _squad(text: str) -> list[Question]:
    def label(passage: str, answer: str, start: int) -> Span:
        span = Span(start, start + len(answer))
        if start < 0 or not answer.strip() or span.of(passage) != answer:
            raise ValueError(f"the answer {answer[:30]!r} is not at its answer_start")
        return span

    questions = []
    for paragraph in (p for article in json.loads(text)["data"] for p in article["paragraphs"]):
        passage = paragraph["context"]
        if not isinstance(passage, str):
            raise TypeError("a context is not text")
        for asked in paragraph["qas"]:
            answers = [] if asked.get("is_impossible") else asked["answers"]
            labels = tuple(label(passage, each["text"], each["answer_start"]) for each in answers)
            questions.append(
                Question(text=asked["question"].strip(), passage=passage, labels=labels or (None,))
            )
    return questions


def _subjqa(text: str) -> list[Question]:
    """A row is one annotation. Its indices are trusted over its span's text."""
    labels: defaultdict[tuple[str, str, str], list[Span | None]] = defaultdict(list)
    for row in csv.DictReader(io.StringIO(text, newline="")):
        passage = row["review"].removesuffix(_NOT_FOUND).rstrip()
        start, end = map(int, re.findall(r"\d+", row["human_ans_indices"]))
        span = Span(start, min(end, len(passage)))
        is_found = row["human_ans_spans"] != _NOT_FOUND and span.of(passage).strip()
        key = row["q_review_id"], row["question"].strip(), passage
        labels[key].append(span if is_found else None)
    return [
        Question(text=asked, passage=passage, labels=tuple(its))
        for (_, asked, passage), its in labels.items()
    ]
