"""Does this machine's reduced precision decide as fp32 does?"""

import random
from collections import defaultdict
from dataclasses import replace

from sentencex import segment

from benchmarks.speed.reviews import Records
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.aspects.terms import mention_pattern
from worker.pipeline.cache import Workspace
from worker.pipeline.memory_cache import MemoryCache
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Polarity, Review
from worker.settings import ModelSettings

_SENTENCES = 2000


def report(records: Records) -> None:
    """On sentences that name an aspect. The rest would nearly all agree, on nothing."""
    patterns = [mention_pattern(aspect) for aspect in built_in_sets()["paper"]]
    sentences = {each.strip() for record in records for each in segment("en", record["text"])}
    naming = sorted(each for each in sentences if any(p.search(each) for p in patterns))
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
    from worker.pipeline.read.analysis import analyse

    models = LocalModels(choice)
    models.load([Role.EMBEDDING, Role.READER, Role.POLARITY], Progress())
    reviews = [Review(review_id=each, text=each) for each in sentences]
    workspace = Workspace(models=models, cache=MemoryCache())
    found = defaultdict(set)
    for analysis in analyse(reviews, built_in_sets()["paper"], Safety(), workspace):
        for opinion in analysis.opinions:
            found[analysis.review.review_id, opinion.aspect].add(opinion.polarity)
    return found
