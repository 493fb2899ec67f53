"""Fine-tune a reader on questions, with or without unanswerable ones."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering

from worker.evaluation.answers import THRESHOLD_FIELD, answer_all, f1, reader_scores
from worker.evaluation.questions import Question
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.answerer import Reader
from worker.pipeline.models.roles import Answer
from worker.pipeline.values import Span
from worker.training.run import Report, Run, data_digest, held_out
from worker.training.tuning import Encoder, Tuning

_FEWEST_PASSAGES = 10
_NO_ANSWER = (0, 0)
"""Both pointers rest on the first token."""


def train_reader(
    questions: Sequence[Question],
    dev: Sequence[Question] | None,
    tuning: Tuning,
    run: Run,
    empty_windows: float = 1.0,
) -> Report:
    """`empty_windows` is the share to keep of the windows that hold no answer."""
    if len({each.passage for each in questions}) < _FEWEST_PASSAGES:
        raise RecipeError(f"Too few questions: they must cover {_FEWEST_PASSAGES} passages.")
    if not any(each.answers for each in questions):
        raise RecipeError("None of the questions has an answer, so there is nothing to learn.")
    if dev is None:
        questions, dev = _split(questions, run.seed)
    calibration: Sequence[Question] = ()
    if not all(each.answers for each in questions):
        questions, calibration = _split(questions, run.seed)

    encoder = Encoder(AutoModelForQuestionAnswering, tuning, run)
    run.progress.begin("Reading questions", None)
    _check_lengths(encoder.tokenizer, [*questions, *calibration, *dev], tuning.max_tokens)
    windows = _windows(encoder.tokenizer, questions, tuning.max_tokens)
    targets = [
        [_pointers(windows, row, label) for label in questions[question].labels]
        for row, question in enumerate(windows["overflow_to_sample_mapping"])
    ]
    draw = random.Random(run.seed)
    rows = [
        row
        for row, its in enumerate(targets)
        if set(its) != {_NO_ANSWER} or draw.random() < empty_windows
    ]
    if not rows:
        raise RecipeError("No answer fits in a window. Raise --max-tokens.")

    def loss_of(output: Any, part: list[int]) -> torch.Tensor:
        """The mean cross-entropy of the two pointers. Annotators share a window's weight."""
        losses = []
        for index, row in enumerate(part):
            length = len(windows["input_ids"][row])
            starts = output.start_logits[index, :length].log_softmax(0)
            ends = output.end_logits[index, :length].log_softmax(0)
            losses += [-(starts[a] + ends[b]) / 2 / len(targets[row]) for a, b in targets[row]]
        return torch.stack(losses).sum()

    choices = {"model": "reader", "data": data_digest(questions)}
    report = encoder.fit(windows, rows, loss_of, **choices, empty_windows=empty_windows)

    # Read back from the folder, so that the scores are those of what was saved.
    read, threshold = Reader(run.output, encoder.runtime).read, 0.0
    if calibration:
        threshold = _best_threshold(calibration, answer_all(read, calibration, run.progress))
        setattr(encoder.model.config, THRESHOLD_FIELD, threshold)
        encoder.model.config.save_pretrained(run.output)
    scores = reader_scores(dev, answer_all(read, dev, run.progress), threshold)
    return {"questions": len(questions), **report, "dev_questions": len(dev), **scores}


def _split(questions: Sequence[Question], seed: int) -> tuple[list[Question], list[Question]]:
    apart = held_out({each.passage for each in questions}, seed)
    return (
        [each for each in questions if each.passage not in apart],
        [each for each in questions if each.passage in apart],
    )


def _check_lengths(tokenizer: Any, questions: Sequence[Question], max_tokens: int) -> None:
    longest = max(map(len, tokenizer([each.text for each in questions])["input_ids"]))
    if longest > max_tokens // 2:
        raise RecipeError(
            f"A question of {longest} tokens fills over half a window. "
            "Shorten it, or raise --max-tokens."
        )


def _windows(tokenizer: Any, questions: Sequence[Question], max_tokens: int) -> Any:
    return tokenizer(
        [each.text for each in questions],
        [each.passage for each in questions],
        truncation="only_second",
        max_length=max_tokens,
        stride=max_tokens // 4,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )


def _pointers(windows: Any, row: int, label: Span | None) -> tuple[int, int]:
    """The label's first and last token, if no part of it lies outside the window."""
    if label is None:
        return _NO_ANSWER
    owners = windows["overflow_to_sample_mapping"]

    def tokens_in(window: int) -> dict[int, Span]:
        if not 0 <= window < len(owners) or owners[window] != owners[row]:
            return {}
        spans = (Span(*offsets) for offsets in windows["offset_mapping"][window])
        parts = enumerate(zip(spans, windows.sequence_ids(window), strict=True))
        return {token: span for token, (span, part) in parts if part == 1 and span.overlaps(label)}

    inside = tokens_in(row)
    nearby = {*tokens_in(row - 1).values(), *tokens_in(row + 1).values()}
    return (min(inside), max(inside)) if inside and nearby <= set(inside.values()) else _NO_ANSWER


def _best_threshold(questions: Sequence[Question], answers: Sequence[Answer]) -> float:
    """The margin above which answering pays. A soft cut keeps one question from deciding it."""

    def gain(question: Question, answer: Answer) -> float:
        said = answer.span.of(question.passage)
        return fmean(
            f1(said, each.of(question.passage)) if each else -1 for each in question.labels
        )

    gains = torch.tensor(list(map(gain, questions, answers)), dtype=torch.float32)
    margins = torch.tensor([answer.margin for answer in answers]).nan_to_num(neginf=0)
    candidates = torch.linspace(margins.min() - 1, margins.max() + 1, 200)
    return float(candidates[((margins - candidates[:, None]).mul(2).sigmoid() @ gains).argmax()])
