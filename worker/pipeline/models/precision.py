"""Run a model in fewer bits, except where that breaks it, and notice if it breaks all the same."""

import math
from collections.abc import Mapping

import torch
from transformers import PreTrainedModel

from worker.pipeline.errors import ModelError


def has_bf16(device: torch.device) -> bool:
    """Without hardware support bf16 is emulated, several times slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def cast(module: torch.nn.Module, dtype: torch.dtype) -> None:
    """Keeps in fp32 what transformers does: some layers, and tables such as rotary frequencies."""
    if isinstance(module, PreTrainedModel):
        kept = module._get_dtype_plan(dtype)
        tensors = [
            tensor
            for name, tensor in module.state_dict(keep_vars=True).items()
            if not any(part in name for part in kept)
        ]
    else:
        tensors = [*module.parameters(recurse=False), *module.buffers(recurse=False)]
        for child in module.children():
            cast(child, dtype)
    for tensor in tensors:
        if tensor.is_floating_point():
            tensor.data = tensor.data.to(dtype)


def refuse_overflow(model: torch.nn.Module, precision: str) -> None:
    """NaN would pass for the first class, or for an empty text, and be cached."""
    advice = "Its weights may be damaged." if precision == "fp32" else "Set REVSUM_PRECISION=fp32."

    def check(module: torch.nn.Module, _inputs: object, output: object) -> None:
        if not _is_sound(output):
            raise ModelError(
                f"The model {type(module).__name__} computed NaN or infinity in {precision}. "
                f"{advice}"
            )

    model.register_forward_hook(check)


def _is_sound(output: object) -> bool:
    if isinstance(output, Mapping):
        return all(map(_is_sound, output.values()))
    if isinstance(output, tuple | list):
        return all(map(_is_sound, output))
    if isinstance(output, torch.Tensor) and output.is_floating_point() and output.numel():
        # The largest is NaN if any is. Minus infinity is how a model rules a choice out.
        return bool(output.max() < math.inf)
    return True
