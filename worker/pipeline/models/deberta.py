"""Spare DeBERTa the relative positions that a short text cannot have.

Its attention multiplies every token by all 512 position vectors, though a clause of 25 tokens
looks up only the middle 50. Leaving out the rest gives the same results in far less time.
"""

from typing import Any

import torch


def trim_relative_positions(model: torch.nn.Module) -> None:
    """Does nothing to other architectures."""
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.register_forward_pre_hook(_trim, with_kwargs=True)


def _trim(attention: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    positions = kwargs["rel_embeddings"]
    middle = len(positions) // 2
    reach = attention.pos_ebd_size = min(args[0].shape[1], middle)
    return args, {**kwargs, "rel_embeddings": positions[middle - reach : middle + reach]}
