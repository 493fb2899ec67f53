"""The steps, in order, for every profile."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from worker.pipeline.alerts.finding import find_alerts, reporting_hazards
from worker.pipeline.aspects.assigning import Edits, assign, edited
from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import Workspace
from worker.pipeline.memory import Memory
from worker.pipeline.paper.summarise import summarise_as_paper
from worker.pipeline.points.grouping import make_groups
from worker.pipeline.points.naming import naming_of
from worker.pipeline.points.seeds import TURNS, find_seeds
from worker.pipeline.points.wording import write_clauses
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.score import score
from worker.pipeline.table import OpinionTable
from worker.pipeline.together import Steps, alone, shared
from worker.pipeline.values import Group, KeyPoint, Opinion, ProductSummaries, Review
from worker.pipeline.verify.points import verified_points, without_repeats
from worker.pipeline.write.summaries import write


def summarise(
    reviews: Sequence[Review], recipe: Recipe, workspace: Workspace, **product: Any
) -> ProductSummaries:
    """All of `steps`, for a product on its own."""
    return alone(steps(reviews, recipe, replace(workspace, memory=Memory()), **product))


def steps(
    reviews: Sequence[Review],
    recipe: Recipe,
    workspace: Workspace,
    *,
    category: str | None = None,
    discovered: Mapping[str, Any] | None = None,
    edits: Edits | None = None,
) -> Steps[ProductSummaries]:
    """Summarise one product. The result does not depend on the reviews' order."""
    reviews = sorted(reviews, key=lambda review: review.review_id)
    safety, edits = Safety(recipe.never_quote), edits or {}
    found = yield from shared(find_opinions, reviews, safety, workspace)
    aspects = recipe.fixed_aspects(category)
    if aspects is None:
        earlier = Discovered(**discovered or {})
        latest = yield from shared(discover, found.opinions, earlier, workspace)
        aspects, discovered = latest.aspects, latest.model_dump(mode="json")
    assigned = yield from shared(assign, found.opinions, aspects, workspace)
    opinions = edited(assigned, edits, workspace.memory)
    alerts = yield from shared(find_alerts, reviews, opinions, safety, workspace)
    if recipe.profile == "paper":
        opinions, summaries = summarise_as_paper(reviews, found, aspects, edits, recipe, workspace)
    else:
        groups = make_groups(reviews, opinions, found.unread, workspace.memory)
        points = yield from _key_points(groups, opinions, recipe, safety, workspace)
        reporting = reporting_hazards(alerts)
        summaries = yield from shared(write, groups, points, reporting, recipe, safety, workspace)
    scored = yield from shared(score, summaries, reviews, workspace)
    return ProductSummaries(
        opinions=tuple(opinions),
        summaries=tuple(scored),
        alerts=tuple(alerts),
        discovered=discovered,
    )


def _key_points(
    groups: Sequence[Group],
    opinions: Sequence[Opinion],
    recipe: Recipe,
    safety: Safety,
    workspace: Workspace,
) -> Steps[list[KeyPoint]]:
    table = OpinionTable.of(opinions, workspace.memory)
    naming = naming_of(opinions, workspace.memory)
    made: dict[KeyPoint, tuple[Opinion, ...]] = {}
    for turn in TURNS:
        with workspace.stopwatch.timing("consensus"):
            counted = (made[each] for each in made if each.clause or recipe.profile == "fast")
            rest = table.rows_without(chain.from_iterable(counted))
            seeds = find_seeds(groups, rest, turn, recipe, workspace.memory)
        clauses = yield from shared(write_clauses, seeds, naming, workspace)
        made |= yield from shared(verified_points, seeds, clauses, table, safety, workspace)
    return without_repeats(made)
