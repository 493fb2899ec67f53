"""Run the base model with its adapter."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from transformers import AutoModelForSeq2SeqLM

from worker.pipeline.models.clauses.adapter import merge_adapter
from worker.pipeline.models.clauses.card import FILE, NO_POINT, Card
from worker.pipeline.models.download import model_folder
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
        # In 8 bits, one clause in five comes out differently.
        base = model_folder(card.base, Progress())
        super().__init__(AutoModelForSeq2SeqLM, base, runtime, quantise=False)
        merge_adapter(self.model, folder)

    def write(self, prompts: Sequence[str]) -> list[Clause]:
        if not prompts:
            return []
        encoded = self.tokenizer(list(prompts), truncation=True, max_length=PROMPT_TOKENS)

        def run(batch: list[int]) -> list[Clause]:
            output = self.model.generate(
                **self.runtime.padded(self.tokenizer, encoded, batch),
                do_sample=False,
                max_new_tokens=CLAUSE_TOKENS,
                output_logits=True,
                return_dict_in_generate=True,
            )
            odds = torch.stack([each.float().log_softmax(1).amax(1) for each in output.logits], 1)
            return list(map(self._clause, output.sequences[:, 1:].tolist(), odds.tolist()))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        return self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)

    def _clause(self, tokens: list[int], log_chances: list[float]) -> Clause:
        """Empty where the writer sees no point, runs on, or has no letter for part of a word."""
        end, text = (
            self.tokenizer.eos_token_id,
            self.tokenizer.decode(tokens, skip_special_tokens=True).strip(),
        )
        if end not in tokens or self.tokenizer.unk_token_id in tokens or text == NO_POINT:
            return Clause(text="", confidence=0)
        return Clause(text=text, confidence=math.exp(fmean(log_chances[: tokens.index(end) + 1])))
