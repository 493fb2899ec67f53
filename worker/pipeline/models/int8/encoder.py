"""All the layers of a BERT, RoBERTa or DeBERTa encoder as one graph. It takes no padding."""

from functools import partial
from typing import Any

import numpy as np
import torch
from onnx import TensorProto

from worker.pipeline.models.int8.graph import MICROSOFT, Compiled, Graph


def fuse_encoder(module: Any) -> None:
    """Does nothing to other architectures."""
    config = getattr(module, "config", None)
    if type(module).__name__ not in ("BertModel", "RobertaModel", "DebertaV2Model"):
        return
    assert config is not None
    is_deberta = config.model_type == "deberta-v2"
    if config.hidden_act != "gelu" or (is_deberta and not _is_deberta_v3(module.encoder)):
        return
    fused = Int8Layers(module.encoder, config.num_attention_heads, is_deberta=is_deberta)
    module.encoder.layer = torch.nn.ModuleList([fused])


def _is_deberta_v3(encoder: Any) -> bool:
    attention = encoder.layer[0].attention.self
    has_both = attention.relative_attention and set(attention.pos_att_type) == {"c2p", "p2c"}
    return bool(has_both and attention.share_att_key and encoder.conv is None)


class Int8Layers(torch.nn.Module):
    """Called as one of the layers is."""

    def __init__(self, encoder: Any, heads: int, *, is_deberta: bool) -> None:
        super().__init__()
        self.first_token_only = False
        """The last layer finishes no other."""
        self._heads = heads
        self._distances = encoder.get_rel_embedding().detach() if is_deberta else None
        self._run = Compiled(partial(self._build, list(encoder.layer)), keeps_memory=True)

    def forward(self, states: torch.Tensor, *_: Any, **given: Any) -> Any:
        if self._distances is None:
            return self._run(states=states)
        middle, length = len(self._distances) // 2, states.shape[1]
        # Of all the distances that it knows, a short text has only the middle few.
        reach, apart = min(length, middle), given["relative_pos"][0]
        starts = 2 * reach * torch.arange(length)[:, None]
        states = self._run(
            states=states,
            first=torch.tensor([middle - reach]),
            last=torch.tensor([middle + reach]),
            from_queries=starts + (reach + apart).clamp(0, 2 * reach - 1),
            from_keys=(starts + (reach - apart).clamp(0, 2 * reach - 1)).T,
        )
        return states, None

    def _build(self, layers: list[Any], graph: Graph) -> str:
        states = graph.input("states")
        if self._distances is not None:
            for name in ("first", "last", "from_queries", "from_keys"):
                graph.input(name, TensorProto.INT64)
        for layer in layers:
            mixed = self._attend(graph, states, layer.attention.self)
            if self.first_token_only and layer is layers[-1]:
                mixed, states = (
                    graph.node("Slice", each, [0], [1], [1]) for each in (mixed, states)
                )
            states = _added(graph, mixed, states, layer.attention.output)
            wide = layer.intermediate.dense
            [inner] = graph.products(states, wide.weight)
            inner = graph.node("BiasGelu", inner, wide.bias, domain=MICROSOFT)
            states = _added(graph, inner, states, layer.output)
        return states

    def _attend(self, graph: Graph, states: str, attention: Any) -> str:
        suffix = "" if self._distances is None else "_proj"
        linears = [getattr(attention, name + suffix) for name in ("query", "key", "value")]
        products = graph.products(states, *(each.weight for each in linears))
        queries, keys, values = (
            graph.node("Reshape", graph.node("Add", product, linear.bias), [0, 0, self._heads, -1])
            for product, linear in zip(products, linears, strict=True)
        )
        by_head = partial(graph.node, "Transpose", perm=[0, 2, 1, 3])
        queries, terms = by_head(queries), 1 if self._distances is None else 3
        scale = np.float32((terms * linears[0].out_features / self._heads) ** -0.5)
        scores = graph.node("MatMul", queries, graph.node("Transpose", keys, perm=[0, 2, 3, 1]))
        scores = graph.node("Mul", scores, scale)
        if self._distances is not None:
            to_queries, to_keys = (each(self._distances) * float(scale) for each in linears[:2])
            scores = graph.node(
                "Sum",
                scores,
                self._by_distance(graph, queries, to_keys, "from_queries"),
                self._by_distance(graph, by_head(keys), to_queries, "from_keys"),
            )
        mixed = graph.node("MatMul", graph.node("Softmax", scores), by_head(values))
        return graph.node("Reshape", by_head(mixed), [0, 0, -1])

    def _by_distance(self, graph: Graph, tokens: str, distances: torch.Tensor, places: str) -> str:
        """DeBERTa's score for each pair of tokens, from one of them and the distance between."""
        table = distances.unflatten(1, (self._heads, -1)).permute(1, 2, 0)
        scores = graph.node("MatMul", tokens, graph.node("Slice", table, "first", "last", [2]))
        return graph.node("Gather", graph.node("Reshape", scores, [0, 0, -1]), places, axis=2)


def _added(graph: Graph, inputs: str, residual: str, output: Any) -> str:
    [product], norm = graph.products(inputs, output.dense.weight), output.LayerNorm
    # With Add for Sum, the runtime would fuse the three into a kernel that is five times slower.
    total = graph.node("Sum", graph.node("Add", product, output.dense.bias), residual)
    return graph.node("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)
