"""Each group's key points and text, in the way of the product's profile."""

from collections.abc import Sequence

from worker.pipeline.cache import Workspace
from worker.pipeline.memory import Memory
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import Recipe
from worker.pipeline.values import Group, KeyPoint, Review, Summary
from worker.pipeline.write.chat import rewritten
from worker.pipeline.write.plan import plan, points_in
from worker.pipeline.write.prose import as_prose
from worker.pipeline.write.quotes import as_quotes
from worker.pipeline.write.sentences import fitted


def write(
    groups: Sequence[Group],
    points: Sequence[KeyPoint],
    reporting: frozenset[Review],
    recipe: Recipe,
    safety: Safety,
    workspace: Workspace,
) -> list[Summary]:
    """`reporting` are the reviews whose hazards were borne out."""
    with workspace.stopwatch.timing("write"):
        summaries = [
            _recalled(each, points, reporting, recipe, safety, workspace.memory) for each in groups
        ]
    if recipe.profile != "fluent":
        return summaries
    prose = [each for each in summaries if any(s.generated for s in each.sentences)]
    edited = dict(zip(prose, rewritten(prose, recipe.max_words, safety, workspace), strict=True))
    return [edited.get(each, each) for each in summaries]


def _recalled(
    group: Group,
    product_points: Sequence[KeyPoint],
    reporting: frozenset[Review],
    recipe: Recipe,
    safety: Safety,
    memory: Memory,
) -> Summary:
    """An update changes few groups. A memory serves one recipe."""
    if len(group.reviews) < recipe.min_reviews:
        return Summary(group=group, key_points=(), sentences=())
    points = points_in(group, product_points, memory)
    key = _written, group, reporting, *(each.content for each in points)
    return memory.kept(key, lambda: _written(group, points, reporting, recipe, safety))


def _written(
    group: Group,
    points: Sequence[KeyPoint],
    reporting: frozenset[Review],
    recipe: Recipe,
    safety: Safety,
) -> Summary:
    in_prose = recipe.wants_prose(group.aspect, group.rating)
    planned = plan(group, points, reporting, in_prose=in_prose)
    wording = as_prose if in_prose else as_quotes
    items, sentences = fitted(planned, wording, recipe.max_words, safety)
    return Summary(
        group=group,
        key_points=planned.key_points([point for item in items for point in item.points]),
        sentences=tuple(sentences),
    )
