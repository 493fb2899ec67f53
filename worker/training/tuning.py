"""Fine-tune a pretrained encoder, such as BERT, under a new or an existing head."""

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer

from worker.pipeline.errors import RecipeError
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.runtime import Runtime
from worker.training.loading import loading
from worker.training.loop import Schedule, fit
from worker.training.run import Report, Run

_WEIGHT_DECAY = 0.01
_ALIKE_LENGTH = 0.8


@dataclass(frozen=True, kw_only=True, slots=True)
class Tuning:
    base: str
    """A hub name or a folder."""
    epochs: int
    batch_size: int
    learning_rate: float
    max_tokens: int
    frozen_layers: int = 0
    """The lowest, with the embeddings. They cost a third as much as those that learn."""
    steps: int | None = None
    """In place of `epochs`."""


class Encoder:
    def __init__(self, model_class: Any, tuning: Tuning, run: Run, **head: Any) -> None:
        self.runtime = Runtime.choose(run.device, "fp32")
        self._tuning, self._run = tuning, run
        torch.manual_seed(run.seed)
        with loading(tuning.base, "Give --base the hub name or folder of a model such as BERT."):
            folder = model_folder(tuning.base, run.progress)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
            self.model: Any = model_class.from_pretrained(
                folder, dtype=torch.float32, ignore_mismatched_sizes=True, **head
            )
        if tuning.max_tokens > (most := self.tokenizer.model_max_length):
            raise RecipeError(f"{tuning.base} reads at most {most} tokens. Lower --max-tokens.")
        self.model.to(self.runtime.device).train()
        self._freeze(tuning.frozen_layers)

    def fit(
        self,
        encoded: Any,
        rows: Sequence[int],
        loss_of: Callable[[Any, list[int]], torch.Tensor],
        **choices: str | float,
    ) -> Report:
        """Learn from these rows of a tokenizer's output.

        `loss_of` takes the model's output for some rows, and sums their losses. `choices` are
        whatever else a resumed run must share with this one.
        """
        tuning, size = self._tuning, self._tuning.batch_size
        self._run.claim_output(
            **choices,
            base=tuning.base,
            batch_size=size,
            max_tokens=tuning.max_tokens,
            frozen_layers=tuning.frozen_layers,
        )
        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        steps_per_epoch = math.ceil(len(rows) / size)

        @lru_cache(maxsize=1)
        def order(epoch: int) -> list[int]:
            return random.Random(f"{self._run.seed} {epoch}").sample(rows, len(rows))

        def losses_at(step: int) -> Iterator[torch.Tensor]:
            epoch, place = divmod(step, steps_per_epoch)
            batch = order(epoch)[place * size : (place + 1) * size]
            for part in self._parts(batch, lengths):
                output = self.model(**self.runtime.padded(self.tokenizer, encoded, part))
                yield loss_of(output, part) / size

        schedule = Schedule(
            steps=tuning.steps or tuning.epochs * steps_per_epoch,
            learning_rate=tuning.learning_rate,
            weight_decay=_WEIGHT_DECAY,
        )
        return fit(self.model, losses_at, self._save, schedule, self._run)

    def _parts(self, batch: list[int], lengths: Sequence[int]) -> Iterator[list[int]]:
        """Pieces that fit in memory and, on a CPU, which pays for padding, are alike in length."""
        alike = _ALIKE_LENGTH if self.runtime.device.type == "cpu" else 0
        waiting = sorted(batch, key=lengths.__getitem__, reverse=True)
        while waiting:
            longest = lengths[waiting[0]]
            # Training keeps every layer's activations, so a GPU holds fewer tokens than usual.
            room = max(self.runtime.batch_tokens // (1 if alike else 4) // longest, 1)
            part = [row for row in waiting[:room] if lengths[row] >= alike * longest]
            yield part
            waiting = waiting[len(part) :]

    def _freeze(self, layers: int) -> None:
        if layers > (most := self.model.config.num_hidden_layers):
            raise RecipeError(f"{self._tuning.base} has {most} layers. Lower --frozen-layers.")
        for name, module in self.model.base_model.named_modules():
            layer = re.fullmatch(r"\w+\.layers?\.(\d+)", name)
            if (layers and name == "embeddings") or (layer and int(layer[1]) < layers):
                module.requires_grad_(False).eval()

    def _save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
