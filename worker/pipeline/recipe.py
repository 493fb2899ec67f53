"""How a product is summarised. It is stored with the product, so all workers treat it alike."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from worker.pipeline.aspects import Aspect, built_in_sets
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.roles import Role
from worker.pipeline.workspace import digest

PIPELINE_VERSION = "1"
"""Raise it with any change that alters results: caches then miss and products show as outdated."""

Profile = Literal["fused", "fast"]
Prose = Literal["overall", "main", "all"]
MaxWords = Annotated[int, Field(ge=5, le=300)]
MinReviews = Annotated[int, Field(ge=1)]

_ANALYSIS_ROLES = (Role.EMBEDDING, Role.READER, Role.POLARITY, Role.SENTIMENT)
PROFILE_ROLES: dict[Profile, tuple[Role, ...]] = {
    "fused": (*_ANALYSIS_ROLES, Role.WRITER, Role.VERIFIER),
    "fast": _ANALYSIS_ROLES,
}


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    profile: Profile = "fused"
    aspects: str | tuple[Aspect, ...] = "electronics"
    """A built-in set's name, or the aspects themselves."""
    max_words: MaxWords = 60
    min_reviews: MinReviews = 3
    """A smaller group has its counts and no text."""
    prose: Prose = "main"
    """Which summaries a model writes. `main` leaves out an aspect at one rating."""

    @classmethod
    def from_stored(cls, body: Mapping[str, Any]) -> "Recipe":
        try:
            recipe = cls.model_validate(body)
            recipe.aspect_set()
        except (ValidationError, KeyError):
            raise RecipeError(
                "A product was set up by a newer revsum, with options that this one lacks. "
                "Upgrade revsum here."
            ) from None
        return recipe

    def aspect_set(self) -> tuple[Aspect, ...]:
        return built_in_sets()[self.aspects] if isinstance(self.aspects, str) else self.aspects

    def fingerprint(self, of_model: Callable[[Role], str]) -> str:
        """Equal for two results made by the same code, models and recipe."""
        return digest(
            PIPELINE_VERSION,
            self.model_dump_json(exclude={"aspects"}),
            *(aspect.model_dump_json() for aspect in self.aspect_set()),
            *map(of_model, PROFILE_ROLES[self.profile]),
        )
