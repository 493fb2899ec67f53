"""The encoder with its heads, and its folder, which holds only what training changed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from worker.pipeline.models.opinions.card import Card
from worker.pipeline.models.opinions.scores import FIRST_TOPIC
from worker.pipeline.models.opinions.tokens import SHAPES, Window, Windower

_WEIGHTS = "changes.safetensors"
_LEVELS = 127
_STARS = 6
# The parts that start from nothing learn this much faster than the encoder.
_GAIN = 4.0


class Network(torch.nn.Module):
    def __init__(self, base: Path, card: Card) -> None:
        super().__init__()
        self.card = card
        self.windower = Windower(AutoTokenizer.from_pretrained(base))
        self.encoder: Any = AutoModel.from_pretrained(
            base, dtype=torch.float32, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.shapes = torch.nn.Parameter(torch.zeros(SHAPES, width))
        self.stars = torch.nn.Parameter(torch.zeros(_STARS, width))
        self.heads = torch.nn.Parameter(torch.zeros(FIRST_TOPIC + len(card.topics), width))
        self.biases = torch.nn.Parameter(torch.zeros(len(self.heads)))

    def forward(self, windows: Sequence[Window], stars: Sequence[int | None]) -> torch.Tensor:
        """A row of scores for each word that the windows answer for, in their order."""
        device, longest = self.heads.device, max(len(each.pieces) for each in windows)

        def padded(rows: Sequence[Sequence[int]]) -> torch.Tensor:
            return torch.tensor([[*r, *[0] * (longest - len(r))] for r in rows], device=device)

        embedded = (
            self.encoder.get_input_embeddings()(padded([each.pieces for each in windows]))
            + torch.nn.functional.embedding(padded([each.shapes for each in windows]), self.shapes)
            + self.stars[[each or 0 for each in stars]].unsqueeze(1)
        )
        mask = padded([[1] * len(each.pieces) for each in windows])
        states = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        words = [row * longest + at for row, each in enumerate(windows) for at in each.positions]
        return _GAIN * torch.nn.functional.linear(
            states.flatten(0, 1)[words], self.heads, self.biases
        )

    def add_topics(self, names: Sequence[str], heads: Sequence[torch.Tensor]) -> None:
        self.card = Card(base=self.card.base, topics=(*self.card.topics, *names))
        self.heads = torch.nn.Parameter(torch.vstack([self.heads, *heads]))
        self.biases = torch.nn.Parameter(torch.cat([self.biases, torch.zeros(len(names))]))

    def changeable(self) -> dict[str, torch.Tensor]:
        return {name: each.detach() for name, each in self.named_parameters() if each.requires_grad}

    def load_changes(self, folder: Path) -> None:
        """Add a folder's changes to the base, as this network was made."""
        stored = load_file(folder / _WEIGHTS)
        for name, weights in self.changeable().items():
            weights += stored[name] * stored.get(f"{name}.scale", 1.0)

    def save_changes(self, folder: Path, base: dict[str, torch.Tensor]) -> None:
        """The encoder's matrices differ little from `base`, so a byte holds each difference."""
        stored = {}
        for name, weights in self.changeable().items():
            stored[name] = change = weights.cpu() - base[name]
            if change.ndim == 2 and name.startswith("encoder."):
                scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / _LEVELS
                stored |= {name: (change / scale).round().to(torch.int8), f"{name}.scale": scale}
        save_file(stored, folder / _WEIGHTS)
        self.card.write(folder)
