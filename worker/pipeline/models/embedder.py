"""Sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer

from worker.pipeline.models.runtime import Runtime
from worker.pipeline.values import Vectors


class Embedder:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._runtime = runtime
        model = SentenceTransformer(
            str(folder), device=str(runtime.device), model_kwargs={"dtype": runtime.dtype}
        )
        self._model = runtime.prepare(model)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)
        blocks = self._runtime.tokenised(
            self._model.tokenizer, texts, truncation=True, max_length=self._model.max_seq_length
        )
        vectors = np.stack(
            [row for block in blocks for row in self._runtime.on_rows(block, self._embed)]
        )
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _embed(self, encoded: Any, batch: list[int]) -> list[Vectors]:
        features = dict(self._runtime.padded(self._model.tokenizer, encoded, batch))
        return list(self._model(features)["sentence_embedding"].float().cpu().numpy())
