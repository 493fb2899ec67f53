"""What every evaluation shares: the real pipeline, with its cache in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

from worker.pipeline.cache import MemoryCache, Workspace
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.roles import Models, Role
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import PROFILE_ROLES, Recipe
from worker.pipeline.summarise import summarise
from worker.pipeline.values import ALL_RATINGS, OVERALL, Review, Summary

Results = Mapping[str, Mapping[str, float]]
"""Each system's measures."""

JUDGE = "facebook/bart-large-mnli"


@dataclass
class Bench:
    choice: ModelChoice
    recipe: Recipe
    progress: Progress
    tuning: bool = False
    """Use the rows that are set aside for tuning, where a set has any."""
    slow_baselines: bool = True

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace(models=_open(self.choice), cache=MemoryCache(), progress=self.progress)

    @cached_property
    def judge(self) -> Models:
        """Another model than the verifier, which would only agree with itself."""
        judge = _open(replace(self.choice, names={Role.VERIFIER: JUDGE}))
        judge.load([Role.VERIFIER], self.progress)
        return judge

    def workspace(self, *roles: Role) -> Workspace:
        self._workspace.models.load(roles, self.progress)
        return self._workspace

    def summaries(self, reviews: Sequence[Review], **changes: Any) -> dict[str, Summary]:
        """Over all ratings, by aspect."""
        recipe = self.recipe.model_copy(update=changes)
        result = summarise(reviews, recipe, self.workspace(*PROFILE_ROLES[recipe.profile]))
        return {
            each.group.aspect: each for each in result.summaries if each.group.rating == ALL_RATINGS
        }

    def overall(self, texts: Sequence[str], ratings: Sequence[float], **changes: Any) -> Summary:
        return self.summaries(as_reviews(texts, ratings), prose="overall", **changes)[OVERALL]


def as_reviews(texts: Sequence[str], ratings: Sequence[float] = ()) -> list[Review]:
    return [
        Review(review_id=f"{index:06}", text=text.strip(), rating=rating)
        for index, (text, rating) in enumerate(zip_longest(texts, ratings))
    ]


def _open(choice: ModelChoice) -> Models:
    from worker.pipeline.models.local import LocalModels

    return LocalModels(choice)
