"""An encoder with some heads. An opinion makes a claim if their cosine is within its reach."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from worker.pipeline.meaning import MATTER_WIDTH, STANCE_WIDTH
from worker.pipeline.models import adapter

MAX_TOKENS = 64
_USUAL_REACH, _REACH_SCALE = 0.55, 0.1
_WIDTHS, _SPREAD = [MATTER_WIDTH, STANCE_WIDTH], 0.05


class Outputs(NamedTuple):
    vectors: torch.Tensor
    reaches: torch.Tensor
    odds: torch.Tensor
    """For each text, the log-odds that it is fit to publish, and that it tells a shopper much."""
    matters: torch.Tensor
    stances: torch.Tensor


class Network(torch.nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.tokenizer: Any = AutoTokenizer.from_pretrained(base)
        self.encoder: Any = AutoModel.from_pretrained(
            base, dtype=torch.float32, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        # The first token is left free for the heads, since the vector is the mean of the rest.
        width = 2 * self.encoder.config.hidden_size + 1
        self.heads = torch.nn.Parameter(torch.zeros(3, width))
        self.projection = torch.nn.Parameter(_SPREAD * torch.randn(sum(_WIDTHS), width))

    def forward(self, encoded: Any) -> Outputs:
        states = self.encoder(**encoded).last_hidden_state.float()
        mask = encoded["attention_mask"][:, 1:, None]
        means = (states[:, 1:] * mask).sum(1) / mask.sum(1)
        features = torch.cat([means, states[:, 0], torch.ones_like(means[:, :1])], 1)
        scores = (features[:, None] * self.heads).sum(2)
        matters, stances = (features @ self.projection.float().T).float().split(_WIDTHS, 1)
        return Outputs(
            vectors=normalize(means),
            reaches=_USUAL_REACH + _REACH_SCALE * scores[:, 0],
            odds=scores[:, 1:],
            matters=normalize(matters),
            stances=normalize(stances),
        )

    def load_heads(self, folder: Path) -> None:
        stored = load_file(folder / adapter.FILE)
        for name, head in self.named_parameters(recurse=False):
            head.data = stored[name].float()
