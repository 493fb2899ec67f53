"""The eight steps, in order. This is the one place where a profile chooses its stages."""

from collections.abc import Mapping, Sequence
from typing import Any

from worker.pipeline.analysis import analyse
from worker.pipeline.consensus import find_key_points
from worker.pipeline.discovery import Discovered, discover
from worker.pipeline.grouping import make_groups
from worker.pipeline.recipe import Recipe
from worker.pipeline.scoring import score
from worker.pipeline.values import ALL_RATINGS, OVERALL, Group, ProductSummaries, Review, Summary
from worker.pipeline.verification import verify
from worker.pipeline.workspace import Workspace
from worker.pipeline.writing import Brief, compose, draft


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
    aspects = recipe.fixed_aspects(category)
    if aspects is None:
        found = discover(reviews, Discovered(**discovered) if discovered else None, workspace)
        aspects, discovered = found.aspects, found.model_dump(mode="json")
    analyses = analyse(reviews, aspects, workspace)

    with workspace.stopwatch.timing("consensus"):
        groups = make_groups(analyses)
        workspace.progress.begin("Finding key points", sum(len(each.reviews) for each in groups))
        key_points = []
        for group in groups:
            is_enough = len(group.reviews) >= recipe.min_reviews
            key_points.append(find_key_points(group, recipe.max_words) if is_enough else ())
            workspace.progress.advance(len(group.reviews))

    briefs = [Brief.of(*pair, recipe.max_words) for pair in zip(groups, key_points, strict=True)]
    to_write = {
        index: brief
        for index, brief in enumerate(briefs)
        if _gets_prose(groups[index], recipe) and not brief.fits()
    }
    drafts = draft(list(to_write.values()), workspace)
    checked = verify(drafts, [brief.evidence() for brief in to_write.values()], workspace)
    claims = dict(zip(to_write, checked, strict=True))

    summaries = [
        Summary(
            group=group,
            key_points=key_points[index],
            sentences=compose(briefs[index], claims.get(index, ())),
            rejected=sum(claim.sentence is None for claim in claims.get(index, ())),
        )
        for index, group in enumerate(groups)
    ]
    return ProductSummaries(
        opinions=tuple(opinion for analysis in analyses for opinion in analysis.opinions),
        summaries=tuple(score(summaries, reviews, workspace)),
        discovered=discovered,
    )


def _gets_prose(group: Group, recipe: Recipe) -> bool:
    narrowings = (group.aspect != OVERALL) + (group.rating != ALL_RATINGS)
    most = {"overall": 0, "main": 1, "all": 2}[recipe.prose]
    return recipe.profile == "fused" and narrowings <= most
