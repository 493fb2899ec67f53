"""Does this machine's reduced precision decide as fp32 does?"""

import random
from collections import defaultdict
from dataclasses import replace

from sentencex import segment

from benchmarks.speed.reviews import Records
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.aspects.terms import is_mentioned
from worker.pipeline.cache import MemoryCache, Workspace
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.progress import Progress
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES
from worker.pipeline.values import Polarity, Review
from worker.settings import ModelSettings

_SENTENCES = 2000


def report(records: Records) -> None:
    """On sentences that name an aspect. The rest would nearly all agree, on nothing."""
    aspects = built_in_sets()["paper"]
    sentences = {each.strip() for record in records for each in segment("en", record["text"])}
    naming = sorted(each for each in sentences if any(is_mentioned(a, each) for a in aspects))
    sample = random.Random(0).sample(naming, _SENTENCES)
    choice = ModelSettings().choice()
    exact, reduced = (
        _decisions(sample, replace(choice, precision="fp32")),
        _decisions(sample, choice),
    )
    both, either = exact.keys() & reduced.keys(), exact.keys() | reduced.keys()
    same = sum(exact[key] == reduced[key] for key in both)
    print(
        f"against fp32, on {len(sample):,} sentences: {len(both) / len(either):.1%} of "
        f"{len(either):,} aspects agree, and {same / len(both):.1%} of their polarities"
    )


def _decisions(sentences: list[str], choice: ModelChoice) -> dict[tuple[str, str], set[Polarity]]:
    from worker.pipeline.models.local import LocalModels

    models = LocalModels(choice)
    models.load(READING_ROLES, Progress())
    reviews = [Review(review_id=each, text=each) for each in sentences]
    workspace = Workspace(models=models, cache=MemoryCache())
    found = defaultdict(set)
    opinions = find_opinions(reviews, Safety(), workspace).opinions
    for opinion in assign(opinions, built_in_sets()["paper"], workspace):
        for aspect in opinion.aspects:
            found[opinion.review.review_id, aspect].add(opinion.polarity)
    return found
