"""Reading comprehension: point at the answer to a question in a passage."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForQuestionAnswering

from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.roles import Answer
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.values import Span

_WINDOW_TOKENS = 384
_OVERLAP_TOKENS = 96
_ANSWER_TOKENS = 30


class Reader(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(AutoModelForQuestionAnswering, folder, runtime)

    def read(self, questions: Sequence[str], passages: Sequence[str]) -> list[Answer]:
        """A long passage is read in overlapping windows, and its best answer wins."""
        blocks = self.runtime.tokenised(
            self.tokenizer,
            questions,
            passages,
            truncation="only_second",
            max_length=_WINDOW_TOKENS,
            stride=_OVERLAP_TOKENS,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        return [answer for windows in blocks for answer in self._best_answers(windows)]

    def _best_answers(self, windows: Any) -> list[Answer]:
        answers = self.runtime.on_rows(windows, self._answer)
        best: dict[int, Answer] = {}
        for question, answer in zip(windows["overflow_to_sample_mapping"], answers, strict=True):
            if question not in best or answer.margin > best[question].margin:
                best[question] = answer
        return list(best.values())

    def _answer(self, windows: Any, batch: list[int]) -> list[Answer]:
        output = self.model(**self.runtime.padded(self.tokenizer, windows, batch))
        starts, ends = output.start_logits.float().cpu(), output.end_logits.float().cpu()
        in_passage = torch.zeros_like(starts, dtype=torch.bool)
        for row, index in enumerate(batch):
            parts = windows.sequence_ids(index)
            in_passage[row, : len(parts)] = torch.tensor([part == 1 for part in parts])
        firsts, lasts, scores = best_spans(starts, ends, in_passage)
        # The first token stands for "no answer".
        margins = (scores - starts[:, 0] - ends[:, 0]).tolist()
        offsets = [windows["offset_mapping"][index] for index in batch]
        return [
            Answer(span=Span(offset[first][0], offset[last][1]), margin=margin)
            for offset, first, last, margin in zip(offsets, firsts, lasts, margins, strict=True)
        ]


def best_spans(
    starts: torch.Tensor, ends: torch.Tensor, allowed: torch.Tensor
) -> tuple[list[int], list[int], torch.Tensor]:
    """For each row, the first and last token of the likeliest span, and its score."""
    starts, ends = (logits.masked_fill(~allowed, -torch.inf) for logits in (starts, ends))
    following = torch.nn.functional.pad(ends, (0, _ANSWER_TOKENS - 1), value=-torch.inf)
    scores, best = (starts[:, :, None] + following.unfold(1, _ANSWER_TOKENS, 1)).flatten(1).max(1)
    firsts = best // _ANSWER_TOKENS
    return firsts.tolist(), (firsts + best % _ANSWER_TOKENS).tolist(), scores
