"""The steps, in order, for every profile."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from worker.pipeline.alerts.finding import find_alerts
from worker.pipeline.aspects.assigning import Edits, assign, edited
from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import Workspace
from worker.pipeline.paper.summarise import summarise_as_paper
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.points.naming import naming_of
from worker.pipeline.points.seeds import TURNS, find_seeds
from worker.pipeline.points.wording import write_clauses
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.score import score
from worker.pipeline.values import KeyPoint, Opinion, ProductSummaries, Review, Summary
from worker.pipeline.verify.points import verified_points, without_repeats
from worker.pipeline.write.summaries import write


def summarise(
    reviews: Sequence[Review],
    recipe: Recipe,
    workspace: Workspace,
    *,
    category: str | None = None,
    discovered: Mapping[str, Any] | None = None,
    edits: Edits | None = None,
) -> ProductSummaries:
    """Summarise one product. The result does not depend on the reviews' order."""
    reviews = sorted(reviews, key=lambda review: review.review_id)
    found = find_opinions(reviews, Safety(recipe.never_quote), workspace)
    aspects = recipe.fixed_aspects(category)
    if aspects is None:
        latest = discover(found.opinions, Discovered(**discovered or {}), workspace)
        aspects, discovered = latest.aspects, latest.model_dump(mode="json")
    assigned = opinions = edited(assign(found.opinions, aspects, workspace), edits or {})
    if recipe.profile == "paper":
        opinions, summaries = summarise_as_paper(
            reviews, found, aspects, edits or {}, recipe, workspace
        )
    else:
        summaries = _summarise_by_key_points(reviews, assigned, found.unread, recipe, workspace)
    return ProductSummaries(
        opinions=tuple(opinions),
        summaries=tuple(score(summaries, reviews, workspace)),
        alerts=tuple(find_alerts(reviews, assigned, Safety(recipe.never_quote), workspace)),
        discovered=discovered,
    )


def _summarise_by_key_points(
    reviews: Sequence[Review],
    opinions: Sequence[Opinion],
    unread: Collection[str],
    recipe: Recipe,
    workspace: Workspace,
) -> list[Summary]:
    groups = make_groups(reviews, opinions, unread)
    safety = Safety(recipe.never_quote)
    naming = naming_of(opinions)
    made: dict[KeyPoint, Sequence[Opinion]] = {}
    for turn in TURNS:
        with workspace.stopwatch.timing("consensus"):
            counted = {
                each
                for point in made
                if point.clause or recipe.profile == "fast"
                for each in made[point]
            }
            seeds = find_seeds(groups, [e for e in opinions if e not in counted], turn, recipe)
        clauses = write_clauses(seeds, naming, workspace)
        made |= verified_points(seeds, clauses, opinions, safety, workspace)
    return write(groups, without_repeats(made), recipe, safety, workspace)
