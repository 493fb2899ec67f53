"""A low-rank change to some of a model's matrices (LoRA; Hu et al., 2021)."""

from pathlib import Path

import torch
from safetensors.torch import load_file

FILE = "adapter.safetensors"


def read_adapter(folder: Path) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
    """By the layer's name, the two matrices whose product is added to its weights."""
    stored = load_file(folder / FILE)
    layers = (name.removesuffix(".up") for name in stored if name.endswith(".up"))
    return {name: (stored[f"{name}.up"].float(), stored[f"{name}.down"].float()) for name in layers}


def merge_adapter(model: torch.nn.Module, folder: Path) -> None:
    for name, (up, down) in read_adapter(folder).items():
        weight = model.get_parameter(f"{name}.weight").data
        weight += (up @ down).to(weight)
