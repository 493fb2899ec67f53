"""Run the network over reviews."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from worker.pipeline.models.download import model_folder
from worker.pipeline.models.opinions.card import Card
from worker.pipeline.models.opinions.decoding import decode
from worker.pipeline.models.opinions.network import Network
from worker.pipeline.models.opinions.tokens import split_words
from worker.pipeline.models.roles import Reading
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.progress import Progress
from worker.pipeline.values import Vectors


class OpinionReader:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        card = Card.read(folder)
        network = Network(model_folder(card.base, Progress()), card)
        network.load_changes(folder)
        self._network = runtime.prepare(network)
        self._runtime = runtime

    def read(self, texts: Sequence[str], stars: Sequence[int | None]) -> list[Reading]:
        words = list(map(split_words, texts))
        windows = list(map(self._network.windower.windows, texts, words))
        rows = [(window, its) for each, its in zip(windows, stars, strict=True) for window in each]

        def run(batch: list[int]) -> list[Vectors]:
            chosen, their_stars = zip(*(rows[index] for index in batch), strict=True)
            scores = self._network(chosen, their_stars).float().cpu()
            return [each.numpy() for each in scores.split([len(w.positions) for w in chosen])]

        scored = iter(self._runtime.in_batches([len(window.pieces) for window, _ in rows], run))
        topics = self._network.card.topics
        return [
            decode(text, its_words, np.concatenate([next(scored) for _ in its_windows]), topics)
            if its_words
            else Reading(marks=())
            for text, its_words, its_windows in zip(texts, words, windows, strict=True)
        ]
