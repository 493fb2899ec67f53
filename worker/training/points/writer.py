"""Teach an adapter to word what a few opinions share. The base model stays as it is."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from transformers import AutoModelForSeq2SeqLM

from worker.pipeline.models import adapter
from worker.pipeline.models.clauses import card
from worker.pipeline.models.clauses.writer import CLAUSE_TOKENS, PROMPT_TOKENS
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.precision import has_bf16
from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.runtime import Runtime
from worker.training.adapting import Adapted, adapt, matrices
from worker.training.loading import loading
from worker.training.loop import Schedule, fit
from worker.training.points.examples import Example, public_examples
from worker.training.points.prompts import prompts_of
from worker.training.run import Report, Run, data_digest

BASE = "google/flan-t5-base"

_RANK = 8
_PART_EXAMPLES = 12
_PARTS_A_STEP = 2
_PADDING = -100


def rebuild_clauses(data: Path, epochs: int, learning_rate: float, run: Run) -> Report:
    """The second round is on the pipeline's own untidy clusters, with half of the first's."""
    examples = public_examples(data)
    groups = [each for each in examples if not each.shown]
    second = [*groups[::2], *(each for each in examples if each.shown)]
    run.claim_output(model="clauses", data=data_digest(second), tuned=True)
    train_clauses(groups, None, epochs, learning_rate, run.first_round)
    return train_clauses(second, run.first_round.output, epochs, learning_rate, run)


def train_clauses(
    examples: Sequence[Example], start: Path | None, epochs: int, learning_rate: float, run: Run
) -> Report:
    """With no folder to `start` from, the adapter starts from nothing."""
    run.claim_output(model="clauses", data=data_digest(examples), tuned=start is not None)
    torch.manual_seed(run.seed)
    writer, layers = _adapted(start, run)
    tokenizer, device = writer.tokenizer, writer.runtime.device

    @lru_cache(maxsize=1)
    def parts_of(epoch: int) -> list[list[tuple[str, str]]]:
        """Each holds examples of like length, since a CPU pays for padding."""
        chance = random.Random(f"{run.seed} {epoch}")
        pairs = [pair for each in examples for pair in prompts_of(each, chance)]
        pairs.sort(key=lambda pair: len(tokenizer.tokenize(pair[0])) + chance.random())
        parts = [pairs[at : at + _PART_EXAMPLES] for at in range(0, len(pairs), _PART_EXAMPLES)]
        return chance.sample(parts, len(parts))

    steps_an_epoch = max(len(parts_of(0)) // _PARTS_A_STEP, 1)

    def encoded(texts: Sequence[str], most: int) -> Any:
        options = {"padding": True, "truncation": True, "return_tensors": "pt"}
        return tokenizer(list(texts), max_length=most, **options).to(device)

    def losses_at(step: int) -> Iterator[torch.Tensor]:
        epoch, place = divmod(step, steps_an_epoch)
        for part in parts_of(epoch)[place::steps_an_epoch] or parts_of(epoch)[:1]:
            prompts, clauses = zip(*part, strict=True)
            wanted = encoded(clauses, CLAUSE_TOKENS)
            labels = wanted["input_ids"].masked_fill(wanted["attention_mask"] == 0, _PADDING)
            output = writer.model(**encoded(prompts, PROMPT_TOKENS), labels=labels, use_cache=False)
            yield output.loss / _PARTS_A_STEP

    def save(folder: Path) -> None:
        save_file(matrices(layers), folder / adapter.FILE)
        (folder / card.FILE).write_text(card.Card(base=BASE).model_dump_json() + "\n", "utf-8")

    schedule = Schedule(steps=epochs * steps_an_epoch, learning_rate=learning_rate)
    return {"examples": len(examples), **fit(writer.model, losses_at, save, schedule, run)}


def _adapted(start: Path | None, run: Run) -> tuple[Pretrained, dict[str, Adapted]]:
    runtime = Runtime.choose(run.device, "fp32")
    # These weights do not learn, so they need not be rounded anew at every step.
    runtime.precision = "bf16" if has_bf16(runtime.device) else "fp32"
    with loading(BASE):
        writer = Pretrained(AutoModelForSeq2SeqLM, model_folder(BASE, run.progress), runtime)
    model = writer.model.requires_grad_(False)
    # The lower half of the encoder is left alone, which saves a fifth of the time.
    blocks = [*model.encoder.block[len(model.encoder.block) // 2 :], *model.decoder.block]
    return writer, adapt(model, blocks, _RANK, start)
