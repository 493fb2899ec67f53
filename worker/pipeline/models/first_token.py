"""A classifier reads only its first token, so its last feed-forward layer can skip the others."""

from typing import Any

import torch

from worker.pipeline.models.int8.encoder import Int8Layers

_READ_ONLY_THE_FIRST = ("bert", "roberta", "deberta-v2")


def finish_only_first_token(classifier: Any) -> None:
    """Does nothing to other architectures."""
    if classifier.config.model_type in _READ_ONLY_THE_FIRST:
        last = classifier.base_model.encoder.layer[-1]
        if isinstance(last, Int8Layers):
            last.first_token_only = True
            return
        for module in (last.intermediate, last.output):
            module.register_forward_pre_hook(_first_tokens)


def _first_tokens(_: torch.nn.Module, states: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
    return tuple(each[:, :1] for each in states)
