"""One process's models."""

import logging
from collections.abc import Callable
from functools import cached_property

from db.recipes import RecipeBody
from worker.pipeline.models.choice import ModelChoice
from worker.pipeline.models.roles import Models, Role
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import PROFILE_ROLES, Recipe

logger = logging.getLogger(__name__)


class ModelHolder:
    """Imports torch and loads each model at its first use, once for the process."""

    def __init__(self, choice: ModelChoice, report: Callable[..., None] = lambda **_: None) -> None:
        """`report` is told `is_loading`, and the `device` and `precision`."""
        self._choice = choice
        self._report = report
        self._ready: set[Role] = set()

    @cached_property
    def models(self) -> Models:
        from worker.pipeline.models.local import LocalModels

        return LocalModels(self._choice)

    @property
    def is_on_gpu(self) -> bool:
        return self.models.placement.device.startswith("cuda")

    def prepare(self, body: RecipeBody, progress: Progress) -> Recipe:
        recipe = Recipe.from_stored(body)
        roles = PROFILE_ROLES[recipe.profile]
        if self._ready.issuperset(roles):
            return recipe
        progress.begin("Loading models", None)
        self._report(is_loading=True)
        try:
            self.models.load(roles, progress)
        finally:
            self._report(is_loading=False)
        placement = self.models.placement
        logger.info("models loaded on %s in %s", placement.device, placement.precision)
        self._report(**placement._asdict())
        self._ready.update(roles)
        return recipe
