"""The matcher's lesson on which claims overlap, which clash, and which can stand side by side."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from worker.pipeline.models.matcher.network import Outputs
from worker.pipeline.values import SAME_MATTER
from worker.training.points.examples import Matter

Places = set[tuple[int, int]]
"""A clause's matters, each with its stance there."""

_CLAUSES_A_STEP, _CLAUSES_A_STANCE = 64, 3
_QUOTE_CHANCE = 0.15
_MATTER_SHARPNESS, _STANCE_SHARPNESS = 12, 5


def drawn(
    product: Sequence[Matter], makers: Mapping[str, Sequence[str]], chance: random.Random
) -> tuple[list[str], list[Places]]:
    """Some of a product's clauses. A few give way to an opinion, since quotes are judged too."""
    places = defaultdict[str, Places](set)
    for matter, stances in enumerate(product):
        for stance, its in enumerate(stances):
            for clause in its:
                places[clause].add((matter, stance))
    clauses = [
        clause
        for stances in chance.sample(product, len(product))
        for its in stances
        for clause in chance.sample(its, min(len(its), _CLAUSES_A_STANCE))
    ]
    clauses = list(dict.fromkeys(clauses))[:_CLAUSES_A_STEP]
    texts = [
        chance.choice(makers[each]) if each in makers and chance.random() < _QUOTE_CHANCE else each
        for each in clauses
    ]
    return texts, [places[each] for each in clauses]


def matter_loss(outputs: Outputs, places: Sequence[Places]) -> torch.Tensor:
    matters = [{matter for matter, _ in its} for its in places]
    is_one_matter, is_one_stance = (
        outputs.matters.new_tensor([[bool(one & other) for other in sets] for one in sets])
        for sets in (matters, places)
    )
    # Not matrix products, which would be rounded to bf16.
    matter, stance = ((each[:, None] * each).sum(2) for each in (outputs.matters, outputs.stances))
    pairs = torch.ones_like(matter).triu(1)
    losses = (
        binary_cross_entropy_with_logits(odds, wanted, weights, reduction="sum")
        for odds, wanted, weights in (
            (_MATTER_SHARPNESS * (matter - SAME_MATTER), is_one_matter, pairs),
            (_STANCE_SHARPNESS * stance, is_one_stance, pairs * is_one_matter),
        )
    )
    return torch.stack(list(losses)).sum() / len(places)
