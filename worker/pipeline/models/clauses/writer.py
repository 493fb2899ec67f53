"""Run the base model with its adapter."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM
from transformers.modeling_outputs import BaseModelOutput

from worker.pipeline.models.adapter import merge_adapter
from worker.pipeline.models.clauses.card import FILE, NO_POINT, Card
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.int8 import layers as int8
from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.roles import Clause
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.progress import Progress

PROMPT_TOKENS = 160
CLAUSE_TOKENS = 28
# Each step of decoding reads all the weights for one token a row, so wide batches pay.
_BATCH_SCALE = 2
_ENDED_SHARE = 0.15
"""Dropping the rows that have ended copies the cache, so it waits until they are so many."""


class ClauseWriter(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        card = Card.model_validate_json((folder / FILE).read_bytes())
        base = model_folder(card.base, Progress())
        super().__init__(AutoModelForSeq2SeqLM, base, runtime, quantise=False)
        merge_adapter(self.model, folder)
        if runtime.precision == "int8":
            # With `wo` in 8 bits too, one clause in five comes out differently. The decoder's
            # batches are padded, and rounding would make a clause depend on its batch.
            int8.quantise(self.model.encoder, spared="wo")

    def write(self, prompts: Sequence[str]) -> list[Clause]:
        if not prompts:
            return []
        encoded = self.tokenizer(list(prompts), truncation=True, max_length=PROMPT_TOKENS)

        # Encoding is most of the work, so it is done apart, in batches with little padding.
        states = self.runtime.on_rows(encoded, self._encode)

        def run(batch: list[int]) -> list[Clause]:
            padded = pad_sequence([states[index] for index in batch], batch_first=True)
            mask = self.runtime.padded(self.tokenizer, encoded, batch).attention_mask
            return list(map(self._clause, *self._decode(padded, mask)))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        return self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)

    def _encode(self, encoded: Any, batch: list[int]) -> list[torch.Tensor]:
        inputs = self.runtime.padded(self.tokenizer, encoded, batch)
        rows = zip(self.model.encoder(**inputs).last_hidden_state, batch, strict=True)
        return [states[: len(encoded["input_ids"][index])] for states, index in rows]

    def _decode(
        self, states: torch.Tensor, mask: torch.Tensor
    ) -> tuple[list[list[int]], list[list[float]]]:
        """Each row's likeliest tokens, and their log-chances. `generate` would carry every row as
        far as the longest, which is twice the work."""
        rows = torch.arange(len(states), device=states.device)
        tokens = rows.new_zeros(len(rows), CLAUSE_TOKENS)
        chances = torch.zeros_like(tokens, dtype=torch.float32)
        last = torch.full_like(rows, self.model.generation_config.decoder_start_token_id)
        has_ended, cache = torch.zeros_like(rows, dtype=torch.bool), None
        for step in range(CLAUSE_TOKENS):
            output = self.model(
                encoder_outputs=BaseModelOutput(last_hidden_state=cast(torch.FloatTensor, states)),
                attention_mask=mask,
                decoder_input_ids=last[:, None],
                cache=cache,
                use_cache=True,
            )
            best, last = output.logits[:, -1].float().log_softmax(1).max(1)
            tokens[rows, step], chances[rows, step], cache = last, best, output.cache
            has_ended |= last == self.tokenizer.eos_token_id
            if has_ended.all():
                break
            if has_ended.sum() >= _ENDED_SHARE * len(rows):
                going = (~has_ended).nonzero()[:, 0]
                cache.batch_select_indices(going)
                rows, last, states, mask, has_ended = (
                    each[going] for each in (rows, last, states, mask, has_ended)
                )
        return tokens.tolist(), chances.tolist()

    def _clause(self, tokens: list[int], log_chances: list[float]) -> Clause:
        """Empty where the writer sees no point, runs on, or has no letter for part of a word."""
        end = self.tokenizer.eos_token_id
        tokens = tokens[: tokens.index(end) + 1] if end in tokens else []
        text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
        if not tokens or self.tokenizer.unk_token_id in tokens or text == NO_POINT:
            return Clause(text="", confidence=0)
        return Clause(text=text, confidence=math.exp(fmean(log_chances[: len(tokens)])))
