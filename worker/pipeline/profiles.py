"""The pipeline that each profile runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from worker.pipeline import summarise as consensus
from worker.pipeline.cache import Workspace
from worker.pipeline.paper import summarise as paper
from worker.pipeline.recipe import Recipe
from worker.pipeline.values import ProductSummaries, Review


def summarise(
    reviews: Sequence[Review],
    recipe: Recipe,
    workspace: Workspace,
    *,
    category: str | None = None,
    discovered: Mapping[str, Any] | None = None,
) -> ProductSummaries:
    """Summarise one product. The result does not depend on the reviews' order."""
    pipeline = paper if recipe.profile == "paper" else consensus
    result: ProductSummaries = pipeline.summarise(
        reviews, recipe, workspace, category=category, discovered=discovered
    )
    return result
