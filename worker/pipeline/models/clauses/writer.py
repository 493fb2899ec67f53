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
            odds = []

            # Asking for the logits would keep every step's, over the whole vocabulary.
            def note_odds(_: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
                odds.append(logits.amax(1) - logits.logsumexp(1))
                return logits

            output = self.model.generate(
                encoder_outputs=BaseModelOutput(last_hidden_state=cast(torch.FloatTensor, padded)),
                attention_mask=self.runtime.padded(self.tokenizer, encoded, batch).attention_mask,
                do_sample=False,
                max_new_tokens=CLAUSE_TOKENS,
                logits_processor=[note_odds],
            )
            return list(map(self._clause, output[:, 1:].tolist(), torch.stack(odds, 1).tolist()))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        return self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)

    def _encode(self, encoded: Any, batch: list[int]) -> list[torch.Tensor]:
        if self.runtime.precision == "int8" and batch[1:]:
            # The layers in floating point depend slightly on the batch too.
            return [states for index in batch for states in self._encode(encoded, [index])]
        inputs = self.runtime.padded(self.tokenizer, encoded, batch)
        rows = zip(self.model.encoder(**inputs).last_hidden_state, batch, strict=True)
        return [states[: len(encoded["input_ids"][index])] for states, index in rows]

    def _clause(self, tokens: list[int], log_chances: list[float]) -> Clause:
        """Empty where the writer sees no point, runs on, or has no letter for part of a word."""
        end, text = (
            self.tokenizer.eos_token_id,
            self.tokenizer.decode(tokens, skip_special_tokens=True).strip(),
        )
        if end not in tokens or self.tokenizer.unk_token_id in tokens or text == NO_POINT:
            return Clause(text="", confidence=0)
        return Clause(text=text, confidence=math.exp(fmean(log_chances[: tokens.index(end) + 1])))
