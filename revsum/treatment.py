"""How to summarise the products that a call touches."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from db.values import RecipeChoice
from worker.pipeline.aspects.sets import choose_aspects, read_small_file
from worker.pipeline.recipe import Recipe
from worker.pipeline.words import words
from worker.settings import RecipeSettings


@dataclass(frozen=True, kw_only=True)
class Treatment:
    """What is given here is stored with the product. What is None stays as it was.

    A new product takes the rest from the settings of the same names.
    """

    profile: str | None = None
    aspects: str | Path | None = None
    """A built-in set's name, or a TOML file."""
    max_words: int | None = None
    min_reviews: int | None = None
    prose: str | None = None
    never_quote: str | Path | None = None
    """A text file with a phrase on each line."""


def recipe_choice(treatment: Treatment | None) -> RecipeChoice:
    given: dict[str, Any] = asdict(treatment or Treatment())
    given = {name: value for name, value in given.items() if value is not None}
    aspects = given.get("aspects")
    if aspects is not None:
        given["aspects"] = str(aspects)
    settings = RecipeSettings(**given)
    chosen = choose_aspects(settings.aspects if aspects is None else aspects)
    lines = read_small_file(settings.never_quote).splitlines() if settings.never_quote else []
    phrases = sorted({" ".join(words(line)) for line in lines} - {""})
    recipe = Recipe(**settings.model_dump() | {"aspects": chosen, "never_quote": phrases})
    body = recipe.model_dump(mode="json")
    return RecipeChoice(defaults=body, overrides={name: body[name] for name in given})
