"""All the layers of a BERT, RoBERTa or DeBERTa encoder as one graph. It takes no padding."""

from functools import partial
from typing import Any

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
        self._run = Compiled(partial(self._build, list(encoder.layer)))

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
        queries, keys, values = graph.products(states, *(each.weight for each in linears))
        attend = partial(graph.node, "MultiHeadAttention", num_heads=self._heads, domain=MICROSOFT)
        if self._distances is None:
            return attend(queries, keys, values, torch.cat([each.bias for each in linears]))
        queries, keys, values = (
            graph.node("Add", product, linear.bias)
            for product, linear in zip((queries, keys, values), linears, strict=True)
        )
        scale = (3 * linears[0].out_features / self._heads) ** -0.5
        to_keys, to_queries = (scale * each(self._distances) for each in linears[1::-1])
        bias = graph.node(
            "Add",
            self._by_distance(graph, queries, to_keys, "from_queries"),
            self._by_distance(graph, keys, to_queries, "from_keys"),
        )
        return attend(queries, keys, values, "", "", bias, scale=scale)

    def _by_distance(self, graph: Graph, tokens: str, distances: torch.Tensor, places: str) -> str:
        """DeBERTa's score for each pair of tokens, from one of them and the distance between."""
        table = distances.unflatten(1, (self._heads, -1)).permute(1, 2, 0)
        near = graph.node("Slice", table, "first", "last", [2])
        heads = graph.node("Reshape", tokens, [0, 0, self._heads, -1])
        scores = graph.node("MatMul", graph.node("Transpose", heads, perm=[0, 2, 1, 3]), near)
        return graph.node("Gather", graph.node("Reshape", scores, [0, 0, -1]), places, axis=2)


def _added(graph: Graph, inputs: str, residual: str, output: Any) -> str:
    [product], norm = graph.products(inputs, output.dense.weight), output.LayerNorm
    operands = product, residual, norm.weight, norm.bias, output.dense.bias
    return graph.node("SkipLayerNormalization", *operands, epsilon=norm.eps, domain=MICROSOFT)
