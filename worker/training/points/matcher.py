"""Teach an adapter who makes a claim, what the claim is worth, and how it bears on others."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch.nn.functional import binary_cross_entropy_with_logits

from worker.pipeline.models import adapter
from worker.pipeline.models.download import model_folder
from worker.pipeline.models.matcher import card
from worker.pipeline.models.matcher.network import MAX_TOKENS, Network, Outputs
from worker.pipeline.models.runtime import Runtime
from worker.training.adapting import adapt, matrices
from worker.training.loading import loading
from worker.training.loop import Schedule, fit
from worker.training.points.examples import Example, Matter, grades, matters
from worker.training.points.matters import drawn, matter_loss
from worker.training.run import Report, Run, data_digest

BASE = "sentence-transformers/all-MiniLM-L6-v2"

_RANK = 40
_GROUPS_A_STEP = 13
_GRADES_A_STEP = (10, 12, 10)
"""Of each grade. The examples' own clauses, which are mostly useful, are graded too."""
_TEXTS_A_PASS = 40
_SHARPNESS = 20
_STRANGER_WEIGHT = 0.3
_GRADE_WEIGHT = 3


def train_matcher(
    examples: Sequence[Example], start: Path | None, epochs: int, learning_rate: float, run: Run
) -> Report:
    """With no folder to `start` from, the adapter starts from nothing."""
    graded, products = grades(), matters()
    data = data_digest([*examples, graded, products])
    run.claim_output(model="matcher", data=data, tuned=bool(start))
    torch.manual_seed(run.seed)
    network = _network(run).to(Runtime.choose(run.device, "fp32").device).train()
    layers = adapt(network, [network.encoder.requires_grad_(False)], _RANK, start)
    if start:
        network.load_heads(start)
    kin, makers = _kin(examples, products), _makers(examples)
    by_grade = [[each for each in graded if graded[each] == mark] for mark in range(3)]
    steps_an_epoch = max(len(examples) // _GROUPS_A_STEP, 1)

    @lru_cache(maxsize=1)
    def order(epoch: int) -> list[Example]:
        return random.Random(f"{run.seed} {epoch}").sample(examples, len(examples))

    def losses_at(step: int) -> Iterator[torch.Tensor]:
        epoch, place = divmod(step, steps_an_epoch)
        batch, chance = order(epoch)[place::steps_an_epoch], random.Random(f"{run.seed} {step}")
        opinions = [text for each in batch for text in each.opinions]
        clauses = [clause for each in batch for clause in each.points]
        matched = len(opinions) + len(clauses)
        for its, count in zip(by_grade, _GRADES_A_STEP, strict=True):
            clauses += chance.sample(its, count)
        vectors, reaches, odds, *_ = _outputs(network, [*opinions, *clauses])
        marks = [mark for each in batch for mark in _marks(each, graded)]
        yield (
            _matching_loss(vectors[:matched], reaches[:matched], batch, kin)
            + _worth_loss(odds[: len(opinions)], marks)
            + _GRADE_WEIGHT * _grading_loss(odds[len(opinions) :], clauses, graded)
        )
        texts, places = drawn(chance.choice(products), makers, chance)
        yield matter_loss(_outputs(network, texts), places)

    def save(folder: Path) -> None:
        heads = {name: each.data.cpu() for name, each in network.named_parameters(recurse=False)}
        save_file(matrices(layers) | heads, folder / adapter.FILE)
        (folder / card.FILE).write_text(card.Card(base=BASE).model_dump_json() + "\n", "utf-8")

    schedule = Schedule(steps=epochs * steps_an_epoch, learning_rate=learning_rate)
    return {"examples": len(examples), **fit(network, losses_at, save, schedule, run)}


def _matching_loss(
    vectors: torch.Tensor,
    reaches: torch.Tensor,
    examples: Sequence[Example],
    kin: dict[str, set[str]],
) -> torch.Tensor:
    """Within a group the labels are whole. Another group's opinions are taken not to make a
    claim, unless that group has the claim, or one that is often made with it."""
    opinions = [(each, at) for each in examples for at in range(len(each.opinions))]
    claims = [(each, clause) for each in examples for clause in each.points]

    def lesson(example: Example, at: int, owner: Example, clause: str) -> tuple[bool, float]:
        if clause in example.points:
            return at in example.points[clause], float(example is owner)
        is_known = example.polarity != owner.polarity or kin[clause].isdisjoint(example.points)
        return False, _STRANGER_WEIGHT * is_known

    lessons = [[lesson(*opinion, *claim) for claim in claims] for opinion in opinions]
    wanted, weights = vectors.new_tensor(lessons).unbind(2)
    said, claimed = vectors.split([len(opinions), len(claims)])
    # Not a matrix product, which would be rounded to bf16.
    odds = _SHARPNESS * ((said[:, None] * claimed).sum(2) - reaches[len(opinions) :])
    return binary_cross_entropy_with_logits(odds, wanted, weights, reduction="sum") / len(claims)


def _marks(example: Example, graded: Mapping[str, int]) -> list[int]:
    """An opinion is worth as much as the best clause that it makes, and 0 says nothing of it."""
    return [
        max(
            (graded.get(clause, 2) for clause, its in example.points.items() if at in its),
            default=0,
        )
        for at in range(len(example.opinions))
    ]


def _grading_loss(
    odds: torch.Tensor, clauses: Sequence[str], graded: Mapping[str, int]
) -> torch.Tensor:
    marks = [graded.get(each, 2) for each in clauses]
    fitness = binary_cross_entropy_with_logits(odds[:, 0], odds.new_tensor(marks).clamp(max=1))
    return fitness + _worth_loss(odds, marks)


def _worth_loss(odds: torch.Tensor, marks: Sequence[int]) -> torch.Tensor:
    wanted, known = odds.new_tensor([(mark > 1, mark > 0) for mark in marks]).unbind(1)
    return binary_cross_entropy_with_logits(odds[:, 1], wanted, known)


def _kin(examples: Sequence[Example], products: Sequence[Sequence[Matter]]) -> dict[str, set[str]]:
    """For each clause, those that overlap with it, or that some opinion makes with it."""
    kin = defaultdict[str, set[str]](set)
    for stance in (stance for product in products for matter in product for stance in matter):
        for clause in stance:
            kin[clause].update(stance)
    for points in (each.points for each in examples):
        for clause, places in points.items():
            kin[clause] |= {other for other in points if set(points[other]) & set(places)}
    return kin


def _makers(examples: Sequence[Example]) -> dict[str, list[str]]:
    makers = defaultdict[str, list[str]](list)
    for example in examples:
        for clause, places in example.points.items():
            makers[clause] += [example.opinions[at] for at in places]
    return makers


def _outputs(network: Network, texts: Sequence[str]) -> Outputs:
    """Texts of like length pass together, since a CPU pays for padding."""
    order = sorted(range(len(texts)), key=lambda at: len(network.tokenizer.tokenize(texts[at])))
    options = {"padding": True, "truncation": True, "return_tensors": "pt"}
    passes = (
        network.tokenizer(
            [texts[at] for at in order[start : start + _TEXTS_A_PASS]],
            max_length=MAX_TOKENS,
            **options,
        )
        for start in range(0, len(texts), _TEXTS_A_PASS)
    )
    parts = [network(each.to(network.heads.device)) for each in passes]
    back = torch.tensor(order).argsort()
    return Outputs(*(torch.cat(each)[back] for each in zip(*parts, strict=True)))


def _network(run: Run) -> Network:
    with loading(BASE):
        return Network(model_folder(BASE, run.progress))
