"""A sequence-to-sequence model that condenses a few sentences."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, EncoderDecoderCache

from worker.pipeline.models.pretrained import Pretrained
from worker.pipeline.models.roles import TOKENS_PER_WORD
from worker.pipeline.models.runtime import Runtime

_WINDOW_TOKENS = 1024
# Each step of decoding reads all the weights for one token a row, so wide batches pay.
_BATCH_SCALE = 4


class Writer(Pretrained):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(AutoModelForSeq2SeqLM, folder, runtime)
        self.model._reorder_cache = _reorder_own_past

    def condense(self, texts: Sequence[str], max_words: int) -> list[str]:
        limit, start = round(max_words * TOKENS_PER_WORD), self.tokenizer.bos_token_id
        return self._generate(
            texts,
            # With repeats allowed, BART often writes its start token over and over, and no text.
            bad_words_ids=None if start is None else [[start, start]],
            max_length=limit,
            min_length=limit // 2,
            num_beams=1,
            early_stopping=False,
            length_penalty=1.0,
            # A ban on repeats makes the model garble "the battery is" at its second use.
            no_repeat_ngram_size=0,
        )

    def condense_as_paper(self, texts: Sequence[str]) -> list[str]:
        return self._generate(
            texts,
            max_length=142,
            min_length=56,
            num_beams=4,
            early_stopping=True,
            length_penalty=2.0,
            no_repeat_ngram_size=3,
        )

    def _generate(self, texts: Sequence[str], **settings: Any) -> list[str]:
        if not texts:
            return []
        encoded = self.tokenizer(list(texts), truncation=True, max_length=_WINDOW_TOKENS)

        def run(batch: list[int]) -> list[str]:
            output = self.model.generate(
                **self.runtime.padded(self.tokenizer, encoded, batch),
                do_sample=False,
                **settings,
            )
            return list(self.tokenizer.batch_decode(output, skip_special_tokens=True))

        lengths = [len(tokens) for tokens in encoded["input_ids"]]
        return self.runtime.in_batches(lengths, run, scale=_BATCH_SCALE)


def _reorder_own_past(cache: EncoderDecoderCache, beams: torch.LongTensor) -> EncoderDecoderCache:
    """A text's beams share one input, whose cache is large and need not be copied at each step."""
    cache.self_attention_cache.reorder_cache(beams)
    return cache
