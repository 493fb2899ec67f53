"""How a product is summarised. It is stored with the product, so all workers treat it alike."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from worker.pipeline.aspects.sets import (
    AUTO,
    Aspect,
    AspectSet,
    ByCategory,
    built_in_sets,
    category_key,
)
from worker.pipeline.cache import digest
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.roles import Role
from worker.pipeline.values import ALL_RATINGS, OVERALL

VERSIONS = {
    "read": "read 1",
    "aspects": "aspects 1",
    "alerts": "alerts 1",
    "points": "points 1",
    "verify": "verify 1",
    "write": "write 2",
    "paper": "paper 1",
}
"""Raise a step's with any change to its results: its cache misses, and products are outdated."""

Profile = Literal["fused", "fast", "fluent", "paper"]
Prose = Literal["overall", "main", "all"]
MaxWords = Annotated[int, Field(ge=5, le=300)]
MinReviews = Annotated[int, Field(ge=1)]

READING_ROLES = (Role.EMBEDDING, Role.OPINIONS, Role.MATCHER)
"""For finding opinions and their aspects."""
_ANALYSIS_ROLES = (*READING_ROLES, Role.VERIFIER, Role.SENTIMENT)
PROFILE_ROLES: dict[Profile, tuple[Role, ...]] = {
    "fused": (*_ANALYSIS_ROLES, Role.CLAUSES),
    "fast": _ANALYSIS_ROLES,
    "fluent": (*_ANALYSIS_ROLES, Role.CLAUSES, Role.CHAT),
    # Copycat first: if there is none, nothing else need be downloaded.
    "paper": (
        Role.COPYCAT,
        Role.PAPER_READER,
        *READING_ROLES,
        Role.WRITER,
        Role.VERIFIER,
        Role.SENTIMENT,
    ),
}


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    profile: Profile = "fused"
    aspects: AspectSet | ByCategory = AUTO
    max_words: MaxWords = 60
    min_reviews: MinReviews = 3
    """A smaller group has its counts and no text."""
    prose: Prose = "main"
    """Which summaries a model writes. `main` leaves out an aspect at one rating."""
    never_quote: tuple[str, ...] = ()

    @classmethod
    def from_stored(cls, body: Mapping[str, Any]) -> "Recipe":
        try:
            recipe = cls.model_validate(body)
            recipe._built_in_aspects()
        except (ValidationError, KeyError):
            raise RecipeError(
                "A product was set up by a newer revsum, with options that this one lacks. "
                "Upgrade revsum here."
            ) from None
        return recipe

    def fixed_aspects(self, category: str | None) -> tuple[Aspect, ...] | None:
        """None if the product's aspects are to be discovered."""
        chosen = self.aspects
        if isinstance(chosen, ByCategory):
            chosen = chosen.categories.get(category_key(category or ""), chosen.others)
        if isinstance(chosen, str):
            return None if chosen == AUTO else built_in_sets()[chosen]
        return chosen

    def wants_prose(self, aspect: str, rating: int) -> bool:
        narrowings = (aspect != OVERALL) + (rating != ALL_RATINGS)
        most = {"overall": 0, "main": 1, "all": 2}[self.prose]
        return self.profile != "fast" and narrowings <= most

    def fingerprint(self, of_model: Callable[[Role], str]) -> str:
        """Equal for two results made by the same code, models and recipe."""
        return digest(
            *VERSIONS.values(),
            self.model_dump_json(),
            *(aspect.model_dump_json() for aspect in self._built_in_aspects()),
            *map(of_model, PROFILE_ROLES[self.profile]),
        )

    def _built_in_aspects(self) -> list[Aspect]:
        """Those that are stored by their set's name, and so can change with a release."""
        chosen = self.aspects
        sets = (
            [chosen.others, *chosen.categories.values()]
            if isinstance(chosen, ByCategory)
            else [chosen]
        )
        names = {each for each in sets if isinstance(each, str)} - {AUTO}
        return [aspect for name in sorted(names) for aspect in built_in_sets()[name]]
