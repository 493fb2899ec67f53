"""Spare DeBERTa the relative positions that a short text cannot have.

Its attention multiplies every token by all 512 position vectors, though a clause of 25 tokens
looks up only the middle 50. Leaving out the rest gives the same results in far less time.
"""

from copy import copy
from functools import partial
from typing import Any

import torch


def trim_relative_positions(model: torch.nn.Module) -> None:
    """Does nothing to other architectures."""
    for module in model.modules():
        if type(module).__name__ == "DisentangledSelfAttention" and hasattr(module, "pos_ebd_size"):
            module.forward = partial(_attend, module)


def _attend(
    attention: Any, states: torch.Tensor, *args: Any, rel_embeddings: torch.Tensor, **kwargs: Any
) -> Any:
    middle = len(rel_embeddings) // 2
    # A copy, since other threads are running the same layer on texts of other lengths.
    own = copy(attention)
    reach = own.pos_ebd_size = min(states.shape[1], middle)
    near = rel_embeddings[middle - reach : middle + reach]
    return type(own).forward(own, states, *args, rel_embeddings=near, **kwargs)
