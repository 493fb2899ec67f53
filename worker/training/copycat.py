"""Train Copycat. It needs no labels: each review is rebuilt from others of its product."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import torch

from worker.pipeline.errors import RecipeError
from worker.pipeline.models.runtime import Runtime
from worker.pipeline.paper.copycat import folder
from worker.pipeline.paper.copycat.network import Network, Shape
from worker.pipeline.paper.copycat.tokens import (
    FEWEST_TOKENS,
    GROUP_REVIEWS,
    MOST_TOKENS,
    SENTENCE_ENDS,
    tokenise,
)
from worker.pipeline.paper.copycat.vocabulary import PAD, Group, Vocabulary
from worker.pipeline.read.safety import Safety
from worker.training.corpus import Corpus
from worker.training.loop import Schedule, fit
from worker.training.run import Report, Run, data_digest

_CYCLES = 4
_RISING_SHARE = 0.8
# A product is drawn in proportion to its reviews, up to this many, so a few cannot fill the model.
_COUNTED_REVIEWS = 400
_NEVER_WITHHELD = 0.05


@dataclass(frozen=True, kw_only=True, slots=True)
class Size:
    shape: Shape
    words: int
    """How many can be generated."""
    groups: int
    """In a batch."""
    schedule: Schedule
    withheld: float = 0.0
    """Up to this share of the vocabulary is withheld from each batch, which teaches copying."""


SIZES = {
    "small": Size(
        shape=Shape(embedding=96, hidden=192, code=32, attention=64),
        words=3000,
        groups=4,
        schedule=Schedule(steps=4000, learning_rate=4e-3, clip=0.25, weight_decay=0.01),
        withheld=0.7,
    ),
    "published": Size(
        shape=Shape(embedding=200, hidden=600, code=600, attention=200),
        words=50_000,
        groups=6,
        schedule=Schedule(steps=100_000, learning_rate=5e-4, clip=0.25, decay=False),
    ),
}


def train_copycat(corpus: Corpus, size: Size, run: Run, steps: int | None = None) -> Report:
    device = Runtime.choose(run.device, "fp32").device
    schedule = replace(size.schedule, steps=steps or size.schedule.steps)
    products = _usable_reviews(corpus, run)
    run.claim_output(model="copycat", size=repr(size.shape), data=data_digest(products))
    vocabulary = Vocabulary(_frequent_words(products)[: size.words])
    torch.manual_seed(run.seed)
    network = Network(size.shape, len(vocabulary)).to(device)
    shares = list(accumulate(min(len(each), _COUNTED_REVIEWS) for each in products))
    uncommon = vocabulary.words[round(_NEVER_WITHHELD * len(vocabulary.words)) :]

    def losses_at(step: int) -> Iterator[torch.Tensor]:
        draw = random.Random(f"{run.seed} {step}")
        place = draw.random()
        chosen = draw.choices(products, cum_weights=shares, k=size.groups)
        withheld = draw.sample(uncommon, round(draw.uniform(0, size.withheld) * len(uncommon)))
        groups = [_group(reviews, place, draw) for reviews in chosen]
        words = vocabulary.batch(groups, device, set(withheld)).words
        losses = network.losses(words)
        divergence = losses.review_divergence + losses.product_divergence
        weight = divergence_weight(step, schedule.steps)
        yield (losses.reconstruction + weight * divergence) / (words != PAD).sum()

    report = fit(network, losses_at, partial(folder.save, network, vocabulary), schedule, run)
    return {
        "products": len(products),
        "reviews": sum(map(len, products)),
        "parameters": sum(each.numel() for each in network.parameters()),
        **report,
    }


def divergence_weight(step: int, steps: int) -> float:
    """Cyclical annealing: from 0 to 1 over the first 80% of each cycle."""
    return min((step * _CYCLES / steps % 1) / _RISING_SHARE, 1)


def _usable_reviews(corpus: Corpus, run: Run) -> list[Group]:
    """Each product's distinct reviews, shortest first, if they fill a group."""
    run.progress.begin("Reading reviews", len(corpus))
    products: list[Group] = []
    safety = Safety()
    for reviews in corpus.values():
        # A model that never met an address cannot recite one.
        distinct = {_opening(text) for text, *_ in reviews if not safety.forbidden_spans(text)}
        usable = [tokens for tokens in distinct if len(tokens) >= FEWEST_TOKENS]
        if len(usable) >= GROUP_REVIEWS:
            products.append(sorted(usable, key=lambda tokens: (len(tokens), tokens)))
        run.progress.advance(1)
    if not products:
        raise RecipeError(
            f"Too few reviews: Copycat needs a product with {GROUP_REVIEWS} different reviews of "
            f"{FEWEST_TOKENS} words or more. Name files with more, or ingest them first."
        )
    return products


def _opening(text: str) -> tuple[str, ...]:
    """A long review gives the sentences that fit."""
    tokens = tokenise(text)
    if len(tokens) > MOST_TOKENS:
        ends = [end for end, token in enumerate(tokens[:MOST_TOKENS], 1) if token in SENTENCE_ENDS]
        tokens = tokens[: max(ends, default=MOST_TOKENS)]
    return tuple(map(sys.intern, tokens))


def _frequent_words(products: Sequence[Group]) -> list[str]:
    """By how often training will meet them."""
    counts: defaultdict[str, float] = defaultdict(float)
    for reviews in products:
        weight = min(_COUNTED_REVIEWS / len(reviews), 1)
        for review in reviews:
            for token in review:
                counts[token] += weight
    return sorted(counts, key=lambda word: (-counts[word], word))


def _group(reviews: Group, place: float, draw: random.Random) -> Group:
    """Reviews from about one place in the order of length, so that a batch pads little."""
    width = max(len(reviews) // 3, 2 * GROUP_REVIEWS)
    first = round(place * max(len(reviews) - width, 0))
    return draw.sample(reviews[first : first + width], GROUP_REVIEWS)
