"""Models that put a text, or a pair of texts, in a class."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from worker.pipeline.models.deberta import trim_relative_positions
from worker.pipeline.models.first_token import finish_only_first_token
from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.runtime import Runtime

_WINDOW_TOKENS = 512


class Classifier(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(AutoModelForSequenceClassification, folder, runtime)
        trim_relative_positions(self.model)
        finish_only_first_token(self.model)
        labels = self.model.config.id2label
        self.labels: list[str] = [labels[index].lower() for index in sorted(labels)]

    def label(self, prefix: str) -> int:
        for index, label in enumerate(self.labels):
            if label.startswith(prefix):
                return index
        raise ValueError(f"it has no {prefix!r} class (found: {', '.join(self.labels)})")

    def logits(self, *texts: Sequence[str]) -> torch.Tensor:
        blocks = self.runtime.tokenised(
            self.tokenizer, *texts, truncation=True, max_length=_WINDOW_TOKENS
        )
        rows = [row for block in blocks for row in self.runtime.on_rows(block, self._classify)]
        return torch.tensor(rows).reshape(-1, len(self.labels))

    def _classify(self, encoded: Any, batch: list[int]) -> list[list[float]]:
        output = self.model(**self.runtime.padded(self.tokenizer, encoded, batch))
        return list(output.logits.float().tolist())


class StarClassifier(Classifier):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(folder, runtime)
        digits = [re.match(r"[0-5]\b", label) for label in self.labels]
        self._stars = [int(digit[0]) for digit in digits if digit]
        if len(self._stars) < len(self.labels):
            raise ValueError(f"its classes are not star ratings (found: {', '.join(self.labels)})")

    def stars(self, texts: Sequence[str]) -> list[int]:
        return [self._stars[index] for index in self.logits(texts).argmax(1).tolist()]


class Inference(Classifier):
    """Natural-language inference: does one text imply another, contradict it, or neither?"""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(folder, runtime)
        self._entailment = self.label("entailment")

    def entailment(self, premises: Sequence[str], claims: Sequence[str]) -> list[float]:
        return self.logits(premises, claims).softmax(1)[:, self._entailment].tolist()

    def inferences(self, premises: Sequence[str], claims: Sequence[str]) -> list[str]:
        return [self.labels[index] for index in self.logits(premises, claims).argmax(1).tolist()]
