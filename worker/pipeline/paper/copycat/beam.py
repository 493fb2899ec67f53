"""Beam search over many groups at once."""

from dataclasses import replace

import torch
from torch import Tensor

from worker.pipeline.paper.copycat.network import Network
from worker.pipeline.paper.copycat.tokens import FEWEST_TOKENS, MOST_TOKENS
from worker.pipeline.paper.copycat.vocabulary import END, PAD, START, Batch

BEAMS = 5
_ROOM_TO_END = 15
_TOO_SHORT = 100


def beam_search(network: Network, batch: Batch) -> list[list[int]]:
    """Each group's likeliest review, by mean log-probability a word, with no 3-gram twice."""
    groups, device = len(batch.words), batch.words.device
    rare = max(map(len, batch.rare))
    width = network.vocabulary_size + rare
    state, memory = network.begin_summary(batch.words, BEAMS)
    rows = torch.arange(groups, device=device)[:, None]
    written = torch.full((groups, BEAMS, 1), START, device=device)
    scores = torch.full((groups, BEAMS), -torch.inf, device=device)
    scores[:, 0] = 0
    best: list[list[int]] = [[] for _ in range(groups)]
    best_scores = torch.full((groups,), -torch.inf, device=device)
    shortest = _usual_length(batch.words).clamp(FEWEST_TOKENS, MOST_TOKENS - _ROOM_TO_END)

    for length in range(MOST_TOKENS + 1):
        state, chances = network.next_word(state, written[..., -1], memory, rare)
        # A penalty and not a ban: a beam that cannot go on must still end.
        penalty = _TOO_SHORT * (shortest[:, None] - length).clamp(min=0)
        ending, which = ((scores + chances[..., END].log()) / (length + 1) - penalty).max(1)
        for group in (ending > best_scores).nonzero()[:, 0].tolist():
            best[group] = written[group, which[group], 1:].tolist()
        best_scores = torch.maximum(best_scores, ending)

        chances[..., : END + 1] = 0
        chances.scatter_(-1, _repeats(written), 0)
        top, words = chances.topk(min(BEAMS, width))
        scores, chosen = (scores[..., None] + top.log()).flatten(1).topk(BEAMS)
        parents, words = chosen // top.shape[-1], words.flatten(1).gather(1, chosen)
        written = torch.cat([written[rows, parents], words[..., None]], -1)
        state = replace(
            state, hidden=state.hidden[rows, parents], context=state.context[rows, parents]
        )
    return best


def _usual_length(words: Tensor) -> Tensor:
    """Left to itself, a small model writes one stock sentence, however much its inputs say."""
    lengths = (words != PAD).sum(-1)
    usual: Tensor = lengths.sum(-1) // lengths.count_nonzero(-1) - 1
    return usual


def _repeats(written: Tensor) -> Tensor:
    """The words that would repeat a 3-gram, and `START`, which is barred anyway, elsewhere."""
    same = (written[..., :-2] == written[..., -2:-1]) & (written[..., 1:-1] == written[..., -1:])
    return written[..., 2:].masked_fill(~same, START)
