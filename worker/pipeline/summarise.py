"""The eight steps, in order."""

from collections.abc import Mapping, Sequence
from typing import Any

from worker.pipeline.analysis import analyse
from worker.pipeline.aspects import Aspect
from worker.pipeline.brief import Brief
from worker.pipeline.consensus import find_key_points
from worker.pipeline.discovery import Discovered, discover
from worker.pipeline.grouping import make_groups
from worker.pipeline.recipe import Recipe
from worker.pipeline.safety import Safety
from worker.pipeline.scoring import score
from worker.pipeline.subject import Subject
from worker.pipeline.values import (
    OVERALL,
    Group,
    KeyPoint,
    ProductSummaries,
    Review,
    Summary,
)
from worker.pipeline.workspace import Workspace
from worker.pipeline.writing import WRITERS, Written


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
        product = Subject.of_product(reviews, [c for each in analyses for c in each.clauses])
        key_points = _key_points(groups, product, aspects, recipe, workspace)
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


def _key_points(
    groups: Sequence[Group],
    product: Subject,
    aspects: Sequence[Aspect],
    recipe: Recipe,
    workspace: Workspace,
) -> list[tuple[KeyPoint, ...]]:
    subjects = {OVERALL: product} | {each.name: product.narrowed_to(each) for each in aspects}
    workspace.progress.begin("Finding key points", sum(len(each.reviews) for each in groups))
    found = []
    for group in groups:
        is_enough = len(group.reviews) >= recipe.min_reviews
        subject = subjects[group.aspect]
        found.append(find_key_points(group, subject, recipe.max_words) if is_enough else ())
        workspace.progress.advance(len(group.reviews))
    return found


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
