"""Sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from worker.pipeline.models.runtime import Runtime
from worker.pipeline.values import Vectors


class Embedder:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self._runtime = runtime
        self._model = runtime.prepare(SentenceTransformer(str(folder), device=str(runtime.device)))

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, 0), np.float32)

        def run(batch: list[int]) -> list[Vectors]:
            vectors = self._model.encode(
                [texts[index] for index in batch],
                batch_size=len(batch),
                convert_to_tensor=True,
                show_progress_bar=False,
            )
            return list(vectors.float().cpu().numpy())

        lengths = [len(tokens) for tokens in self._model.tokenizer(list(texts))["input_ids"]]
        vectors = np.stack(self._runtime.in_batches(lengths, run))
        unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit
