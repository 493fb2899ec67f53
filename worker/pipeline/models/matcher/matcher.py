"""Run the network over opinions and claims."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from worker.pipeline.meaning import Meaning, numbers_of
from worker.pipeline.models.adapter import merge_adapter
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.matcher.card import FILE, Card
from worker.pipeline.models.matcher.network import MAX_TOKENS, Network
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.progress import Progress


class Matcher:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        card = Card.model_validate_json((folder / FILE).read_bytes())
        network = Network(model_folder(card.base, Progress()))
        merge_adapter(network, folder)
        network.load_heads(folder)
        self._network = runtime.prepare(network)
        self._runtime = runtime

    def meanings(self, texts: Sequence[str]) -> list[Meaning]:
        blocks = self._runtime.tokenised(
            self._network.tokenizer, texts, truncation=True, max_length=MAX_TOKENS
        )
        return [each for block in blocks for each in self._runtime.on_rows(block, self._meanings)]

    def _meanings(self, encoded: Any, batch: list[int]) -> list[Meaning]:
        found = self._network(self._runtime.padded(self._network.tokenizer, encoded, batch))
        chances, reaches = found.odds.sigmoid().tolist(), found.reaches.tolist()
        vectors = (each.cpu().numpy() for each in (found.matters, found.stances, found.vectors))
        return [
            Meaning(numbers=numbers, reach=reach, fitness=fit, worth=worth)
            for numbers, reach, (fit, worth) in zip(
                map(numbers_of, *vectors), reaches, chances, strict=True
            )
        ]
