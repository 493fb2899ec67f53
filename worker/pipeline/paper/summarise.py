"""Extract, Copycat, cluster, BART."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import Workspace
from worker.pipeline.paper import systems
from worker.pipeline.paper.citing import Evidence
from worker.pipeline.paper.extraction import extract
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.read.analysis import Analysis
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.score import score
from worker.pipeline.values import Group, ProductSummaries, Review, Statement, Summary


def summarise(
    reviews: Sequence[Review],
    recipe: Recipe,
    workspace: Workspace,
    *,
    category: str | None = None,
    discovered: Mapping[str, Any] | None = None,
) -> ProductSummaries:
    reviews = sorted(reviews, key=lambda review: review.review_id)
    aspects, safety = recipe.fixed_aspects(category), Safety(recipe.never_quote)
    if aspects is None:
        found = discover(reviews, Discovered(**discovered) if discovered else None, workspace)
        aspects, discovered = found.aspects, found.model_dump(mode="json")
    opinions = extract(reviews, [aspect.name for aspect in aspects], safety, workspace)
    groups = opinion_groups(reviews, opinions)
    cited = Evidence(reviews, safety).cite(
        _write(groups, recipe, safety, workspace),
        [frozenset(review.review_id for review in group.reviews) for group in groups],
        workspace,
    )
    summaries = [
        Summary(group=group, key_points=(), sentences=sentences)
        for group, sentences in zip(groups, cited, strict=True)
    ]
    return ProductSummaries(
        opinions=tuple(opinion for its in opinions for opinion in its),
        summaries=tuple(score(summaries, reviews, workspace)),
        discovered=discovered,
    )


def opinion_groups(
    reviews: Sequence[Review], opinions: Sequence[tuple[Statement, ...]]
) -> list[Group]:
    pairs = zip(reviews, opinions, strict=True)
    return make_groups([Analysis(review=review, clauses=(), opinions=its) for review, its in pairs])


def _write(
    groups: Sequence[Group], recipe: Recipe, safety: Safety, workspace: Workspace
) -> list[Sequence[str]]:
    """Groups that get no prose stop after the clustering, with the sentences that fit."""
    said = [
        systems.inputs(group.statements) if len(group.reviews) >= recipe.min_reviews else []
        for group in groups
    ]
    drafts = systems.copycat(said, safety, workspace)
    chosen = [i for i, group in enumerate(groups) if recipe.wants_prose(group.aspect, group.rating)]
    fused = dict(
        zip(chosen, systems.bart([drafts[i] for i in chosen], safety, workspace), strict=True)
    )
    return [
        fused[index].sentences if index in fused else _opening(draft.sentences, recipe.max_words)
        for index, draft in enumerate(drafts)
    ]


def _opening(sentences: Sequence[str], max_words: int) -> Sequence[str]:
    totals = accumulate(len(sentence.split()) for sentence in sentences)
    return sentences[: max(sum(total <= max_words for total in totals), 1)]
