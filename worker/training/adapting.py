"""Give a model's matrices low-rank changes to learn, and leave the model as it is."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch

from worker.pipeline.models.adapter import read_adapter


class Adapted(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer, self.weight = layer, layer.weight
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))
        self.down = torch.nn.Parameter(torch.randn(rank, layer.in_features))
        self.down.data /= math.sqrt(layer.in_features)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = self.layer(inputs) + inputs @ self.down.T @ self.up.T
        return outputs


def adapt(
    model: torch.nn.Module, blocks: Iterable[torch.nn.Module], rank: int, start: Path | None
) -> dict[str, Adapted]:
    """Every linear layer of these blocks, by name. With no folder to `start` from, none changes."""
    chosen = set(blocks)
    layers = {
        name: Adapted(layer, rank)
        for prefix, block in model.named_modules()
        if block in chosen
        for name, layer in block.named_modules(prefix=prefix)
        if isinstance(layer, torch.nn.Linear)
    }
    for name, (up, down) in (read_adapter(start) if start else {}).items():
        layers[name].up.data, layers[name].down.data = up, down
    for name, layer in layers.items():
        model.set_submodule(name, layer.to(layer.weight.device))
    return layers


def matrices(layers: Mapping[str, Adapted]) -> dict[str, torch.Tensor]:
    """As an adapter's file holds them."""
    return {
        f"{name}.{part}": getattr(layer, part).detach().half().cpu()
        for name, layer in layers.items()
        for part in ("up", "down")
    }
