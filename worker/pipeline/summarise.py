"""The eight steps, in order."""

from collections.abc import Mapping, Sequence
from typing import Any

from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import Workspace, digest
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.points.key_points import key_points_of
from worker.pipeline.points.subject import Subject
from worker.pipeline.read.analysis import analyse
from worker.pipeline.read.opinions import analysis_digest
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.score import score
from worker.pipeline.values import (
    OVERALL,
    Group,
    ProductSummaries,
    Review,
    Summary,
)
from worker.pipeline.write.brief import Brief
from worker.pipeline.write.writers import WRITERS, Written


def summarise(
    reviews: Sequence[Review],
    recipe: Recipe,
    workspace: Workspace,
    *,
    category: str | None = None,
    discovered: Mapping[str, Any] | None = None,
) -> ProductSummaries:
    """Summarise one product. The result does not depend on the reviews' order."""
    reviews = sorted(reviews, key=lambda review: review.review_id)
    aspects, safety = recipe.fixed_aspects(category), Safety(recipe.never_quote)
    if aspects is None:
        found = discover(reviews, Discovered(**discovered) if discovered else None, workspace)
        aspects, discovered = found.aspects, found.model_dump(mode="json")
    analyses = analyse(reviews, aspects, safety, workspace)

    with workspace.stopwatch.timing("consensus"):
        groups = make_groups(analyses)
        product = Subject.of_product(analyses).knowing(aspects)
    subjects = {OVERALL: product} | {each.name: product.narrowed_to(each) for each in aspects}
    enough = [group for group in groups if len(group.reviews) >= recipe.min_reviews]
    analysis = digest(analysis_digest(aspects, workspace), *recipe.never_quote)
    points = iter(key_points_of(enough, subjects, recipe.max_words, analysis, workspace))
    key_points = [next(points) if len(g.reviews) >= recipe.min_reviews else () for g in groups]
    briefs = [Brief.of(*pair, recipe.max_words) for pair in zip(groups, key_points, strict=True)]
    written = _write(groups, briefs, recipe, safety, workspace)
    summaries = [
        Summary(group=group, key_points=points, sentences=text.sentences, rejected=text.rejected)
        for group, points, text in zip(groups, key_points, written, strict=True)
    ]
    return ProductSummaries(
        opinions=tuple(opinion for analysis in analyses for opinion in analysis.opinions),
        summaries=tuple(score(summaries, reviews, workspace)),
        discovered=discovered,
    )


def _write(
    groups: Sequence[Group],
    briefs: Sequence[Brief],
    recipe: Recipe,
    safety: Safety,
    workspace: Workspace,
) -> list[Written]:
    """Groups that get no prose are quoted."""
    prose: dict[int, Written] = {}
    if writer := WRITERS[recipe.profile]:
        chosen = [
            index
            for index, group in enumerate(groups)
            if recipe.wants_prose(group.aspect, group.rating) and writer.is_needed(briefs[index])
        ]
        written = writer.write([briefs[index] for index in chosen], safety, workspace)
        prose = dict(zip(chosen, written, strict=True))
    return [prose.get(i) or Written(sentences=brief.compose()) for i, brief in enumerate(briefs)]
