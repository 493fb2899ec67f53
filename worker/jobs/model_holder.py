"""One process's models."""

from functools import cached_property

from db.recipes import RecipeBody
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.roles import Models
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import PROFILE_ROLES, Recipe


class ModelHolder:
    """Imports torch and loads each model at its first use, once for the process."""

    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice

    @cached_property
    def models(self) -> Models:
        from worker.pipeline.models.local import LocalModels

        return LocalModels(self._choice)

    def prepare(self, body: RecipeBody, progress: Progress) -> Recipe:
        recipe = Recipe.from_stored(body)
        progress.begin("Loading models", None)
        self.models.load(PROFILE_ROLES[recipe.profile], progress)
        return recipe
