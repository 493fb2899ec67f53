"""Run the base model with its adapter."""

from collections.abc import Sequence
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM

from worker.pipeline.models.clauses.adapter import merge_adapter
from worker.pipeline.models.clauses.card import FILE, NO_POINT, Card
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.progress import Progress

PROMPT_TOKENS = 160
CLAUSE_TOKENS = 28
# Each step of decoding reads all the weights for one token a row, so wide batches pay.
_BATCH_SCALE = 2


class ClauseWriter(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        card = Card.model_validate_json((folder / FILE).read_bytes())
        # T5's activations span too wide a range for 8 bits.
        base = model_folder(card.base, Progress())
        super().__init__(AutoModelForSeq2SeqLM, base, runtime, quantise=False)
        merge_adapter(self.model, folder)

    def write(self, prompts: Sequence[str]) -> list[str]:
        """Empty where the writer sees no point, runs on, or has no letter for part of a word."""
        if not prompts:
            return []
        tokenizer = self.tokenizer
        encoded = tokenizer(list(prompts), truncation=True, max_length=PROMPT_TOKENS)

        def run(batch: list[int]) -> list[str]:
            rows = self.model.generate(
                **self.runtime.padded(tokenizer, encoded, batch),
                do_sample=False,
                max_new_tokens=CLAUSE_TOKENS,
            ).tolist()
            return [
                tokenizer.decode(row, skip_special_tokens=True).strip()
                if tokenizer.eos_token_id in row and tokenizer.unk_token_id not in row
                else NO_POINT
                for row in rows
            ]

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        written = self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)
        return ["" if each == NO_POINT else each for each in written]
