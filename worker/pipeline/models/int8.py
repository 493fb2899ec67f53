"""Linear layers in 8-bit integers, for x86 processors without bf16.

torch's own dynamic quantisation takes one scale for a whole batch. A few tokens have huge
activations, which leave the others almost no resolution: it changed one polarity in six. Here each
token has its own scale.
"""

import warnings
from functools import cached_property
from typing import Any

import torch

_ACTIVATION_LEVELS = 127
# AVX2 adds pairs of products in 16 bits, which weights of 8 bits would overflow.
_WEIGHT_LEVELS = 63
_SMALLEST_WIDTH = 64
_KERNEL = "linear_with_input_q_dq_qweight_dq_output_fp32"


def is_supported() -> bool:
    return "fbgemm" in torch.backends.quantized.supported_engines and hasattr(
        torch.ops.quantized, _KERNEL
    )


def quantise(model: torch.nn.Module) -> None:
    """Narrow layers, such as a classifier's last, cost little and stay as they are."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear and min(child.weight.shape) >= _SMALLEST_WIDTH:
                setattr(parent, name, Int8Linear(child))


class Int8Linear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self.weight = linear.weight.detach()
        self.bias = None if linear.bias is None else linear.bias.detach()

    @cached_property
    def _packed(self) -> Any:
        """Made at first use, since many jobs never call the largest model."""
        scales = self.weight.abs().amax(1).clamp(min=1e-8).double() / _WEIGHT_LEVELS
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            levels = torch.quantize_per_channel(self.weight, scales, zeros, 0, torch.qint8)
        # Some architectures ask a layer's weight for its type.
        self.weight = self.weight.new_empty(0)
        return torch.ops.quantized.linear_prepack(levels, None)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        peaks = torch.maximum(inputs.amax(-1, keepdim=True), -inputs.amin(-1, keepdim=True))
        outputs: torch.Tensor = getattr(torch.ops.quantized, _KERNEL)(
            inputs / peaks.clamp_(min=1e-9), 1 / _ACTIVATION_LEVELS, 128, self._packed
        )
        if self.bias is None:
            return outputs.mul_(peaks)
        return torch.addcmul(self.bias, outputs, peaks, out=outputs)
