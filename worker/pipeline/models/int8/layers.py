"""Put 8-bit layers in the place of a model's own."""

import platform
from functools import partial

import torch

from worker.pipeline.models.int8.encoder import fuse_encoder
from worker.pipeline.models.int8.graph import Compiled, Graph

_SMALLEST_WIDTH = 64
_MOST_THREADS = 8
"""Each layer of a model that writes has threads of its own."""


def is_supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def quantise(model: torch.nn.Module, spared: str = "") -> None:
    """Narrow layers, such as a classifier's last, cost little and stay as they are.

    Those with the `spared` name keep their precision, but move to ONNX Runtime too. Unlike torch's,
    its sums for a token do not depend on the other tokens, which later rounding would magnify.
    """
    for module in list(model.modules()):
        fuse_encoder(module)
    # Other models have a core for each batch.
    writes = hasattr(model, "generate")
    threads = min(torch.get_num_threads(), _MOST_THREADS) if writes else 1
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear and min(child.weight.shape) >= _SMALLEST_WIDTH:
                setattr(parent, name, CompiledLinear(child, threads, is_rounded=name != spared))


class CompiledLinear(torch.nn.Module):
    def __init__(self, linear: torch.nn.Linear, threads: int, *, is_rounded: bool) -> None:
        super().__init__()
        # Some architectures ask a layer's weight for its type.
        self.weight = linear.weight.new_empty(0)
        self._run = Compiled(partial(_linear, linear, is_rounded), threads)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self._run(inputs=inputs)


def _linear(linear: torch.nn.Linear, is_rounded: bool, graph: Graph) -> str:
    inputs = graph.input("inputs")
    if is_rounded:
        [product] = graph.products(inputs, linear.weight)
    else:
        product = graph.node("MatMul", inputs, linear.weight.T)
    return product if linear.bias is None else graph.node("Add", product, linear.bias)
