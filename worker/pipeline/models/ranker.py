"""Passage ranking: how well does a text bear on a question?"""

from collections.abc import Sequence
from pathlib import Path

from worker.pipeline.models.classifiers import Classifier
from worker.pipeline.models.runtime import Runtime


class Ranker(Classifier):
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        super().__init__(folder, runtime)
        if len(self.labels) != 1:
            raise ValueError(f"it gives {len(self.labels)} scores for a passage, not one")

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        return self.logits([question] * len(passages), passages)[:, 0].tolist()
