"""A sequence-to-sequence model that condenses a few sentences."""

from collections.abc import Sequence
from pathlib import Path

from transformers import AutoModelForSeq2SeqLM

from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.roles import TOKENS_PER_WORD
from worker.pipeline.models.runtime import Runtime

_WINDOW_TOKENS = 1024
# Each step of decoding reads all the weights for one token a row, so wide batches pay.
_BATCH_SCALE = 4


class Writer(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(AutoModelForSeq2SeqLM, folder, runtime, quantise=False)

    def condense(self, texts: Sequence[str], max_words: int) -> list[str]:
        if not texts:
            return []
        encoded = self.tokenizer(list(texts), truncation=True, max_length=_WINDOW_TOKENS)
        limit = round(max_words * TOKENS_PER_WORD)

        def run(batch: list[int]) -> list[str]:
            output = self.model.generate(
                **self.runtime.padded(self.tokenizer, encoded, batch),
                max_length=limit,
                min_length=limit // 2,
                num_beams=1,
                do_sample=False,
                early_stopping=False,
                length_penalty=1.0,
                # A ban on repeats makes the model garble "the battery is" at its second use.
                no_repeat_ngram_size=0,
            )
            return list(self.tokenizer.batch_decode(output, skip_special_tokens=True))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        return self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)
