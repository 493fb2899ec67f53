"""Build a graph for ONNX Runtime, a node at a time, from a torch model's weights."""

import ctypes
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"
_OPSET, _IR_VERSION = 18, 9
_ACTIVATION_LEVELS = 127
# AVX2 adds pairs of products in 16 bits, which weights of 8 bits would overflow.
_WEIGHT_LEVELS = 63
_ERRORS_ONLY = 3


class Graph:
    """Values go by the names that its methods return."""

    def __init__(self) -> None:
        self._proto = helper.make_graph([], "int8", [], [])

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._proto.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name is a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator} {len(self._proto.node)}"
        self._proto.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def products(self, inputs: str, *weights: torch.Tensor) -> list[str]:
        """What linear layers with these weights give, before their biases.

        Each token has its own scale. With one for a whole batch, the few tokens with huge
        activations leave the others almost no resolution: it changed one polarity in six.
        """
        peaks = self.node("ReduceMax", self.node("Abs", inputs), [-1])
        peaks = self.node("Max", peaks, np.float32(1e-9))
        step, zero = np.float32(1 / _ACTIVATION_LEVELS), np.uint8(128)
        tokens = self.node("QuantizeLinear", self.node("Div", inputs, peaks), step, zero)

        def product(weight: torch.Tensor) -> str:
            scales = weight.abs().amax(1).clamp(min=1e-8) / _WEIGHT_LEVELS
            levels = (weight / scales[:, None]).round_().to(torch.int8).T
            operands = tokens, levels, step, scales, zero
            sums = self.node("MatMulIntegerToFloat", *operands, domain=MICROSOFT)
            return self.node("Mul", sums, peaks)

        return [product(each.detach()) for each in weights]

    def session(self, output: str, threads: int, keeps_memory: bool) -> Any:
        self._proto.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(self._proto, opset_imports=opsets, ir_version=_IR_VERSION)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _ERRORS_ONLY
        options.enable_cpu_mem_arena, options.enable_mem_pattern = keeps_memory, False
        # Its threads would spin beside torch's.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        # Its copy of the weights, for falling back to another provider.
        session._model_bytes = None
        return session

    def _constant(self, value: Any) -> str:
        array = value.detach().contiguous().numpy() if torch.is_tensor(value) else np.asarray(value)
        name = f"constant {len(self._proto.initializer)}"
        self._proto.initializer.append(numpy_helper.from_array(array, name))
        return name


class Compiled:
    """A graph that is built at its first use, since many jobs never call the largest model."""

    def __init__(
        self, build: Callable[[Graph], str], threads: int = 1, *, keeps_memory: bool = False
    ) -> None:
        """Keeping its working memory saves a tenth of the time, but each graph keeps its own."""
        self._build: Callable[[Graph], str] | None = build
        self._options = threads, keeps_memory
        self._lock = threading.Lock()

    def __call__(self, **inputs: torch.Tensor) -> torch.Tensor:
        with self._lock:
            if self._build:
                _return_freed_memory()
                graph = Graph()
                self._session = graph.session(self._build(graph), *self._options)
                # The weights in floating point go with it.
                self._build = None
                del graph
                _return_freed_memory()
        arrays = {name: each.contiguous().numpy() for name, each in inputs.items()}
        return torch.from_numpy(self._session.run(None, arrays)[0])


def _return_freed_memory() -> None:
    """Building copies the weights several times, and glibc would keep the space for each thread."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
