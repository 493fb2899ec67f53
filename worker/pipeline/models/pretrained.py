"""A transformers model with its tokenizer."""

from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from worker.pipeline.models.runtime import Runtime


class Pretrained:
    def __init__(
        self, model_class: Any, folder: Path, runtime: Runtime, *, quantise: bool = True
    ) -> None:
        self.runtime = runtime
        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder)
        model, report = model_class.from_pretrained(
            folder, dtype=runtime.dtype, output_loading_info=True
        )
        # transformers fills missing layers at random, and the results would look plausible.
        if report["missing_keys"]:
            raise ValueError(f"it has no trained {min(report['missing_keys'])} for this task")
        if len(self.tokenizer) <= len(self.tokenizer.all_special_tokens):
            raise ValueError("its tokenizer files are missing")
        self.model: Any = runtime.prepare(model, quantise=quantise)
