"""Aspect sets: the built-in ones, and users' own TOML files."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from worker.pipeline.errors import RecipeError
from worker.pipeline.values import OVERALL

MAX_ASPECTS = 100
MAX_FILE_BYTES = 1_000_000
_EXAMPLE = 'Write an [aspects] line, then lines such as: battery = ["charge", "charger"]'


def _phrase(text: str) -> str:
    phrase = " ".join(text.lower().split())
    if not (phrase.isprintable() and any(map(str.isalnum, phrase))):
        raise ValueError("must be a word or phrase")
    return phrase


Phrase = Annotated[str, Field(max_length=60), AfterValidator(_phrase)]


class Aspect(BaseModel):
    """Something that reviewers have opinions on. Its name is always one of its terms."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Phrase
    terms: tuple[Phrase, ...] = ()
    ignore: tuple[Phrase, ...] = ()
    """Phrases that hold a term and mean something else, such as "brand new"."""


@cache
def built_in_sets() -> Mapping[str, tuple[Aspect, ...]]:
    files = sorted(resources.files(__package__).joinpath("aspect_sets").iterdir(), key=str)
    return {
        file.name.removesuffix(".toml"): _parse(tomllib.loads(file.read_text("utf-8")), file.name)
        for file in files
    }


def choose_aspects(name_or_file: str | Path) -> str | tuple[Aspect, ...]:
    """A built-in set's name as it is, or a file's aspects, which workers may not be able to see."""
    if isinstance(name_or_file, str) and name_or_file in built_in_sets():
        return name_or_file
    path = Path(name_or_file)
    if not path.is_file():
        raise RecipeError(
            f"{path} is neither a built-in aspect set ({', '.join(built_in_sets())}) nor a file."
        )
    if path.stat().st_size > MAX_FILE_BYTES:
        raise RecipeError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for aspect files.")
    try:
        document = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise RecipeError(f"{path} cannot be read as UTF-8 TOML: {error}. {_EXAMPLE}") from None
    known = {aspect.name: aspect for aspects in built_in_sets().values() for aspect in aspects}
    return tuple(
        aspect if aspect.terms or aspect.ignore else known.get(aspect.name, aspect)
        for aspect in _parse(document, str(path))
    )


def _parse(document: Mapping[str, Any], source: str) -> tuple[Aspect, ...]:
    entries = document.get("aspects")
    if isinstance(entries, list) and all(isinstance(name, str) for name in entries):
        entries = {name: [] for name in entries}
    if not entries or not isinstance(entries, dict):
        raise RecipeError(f"{source} has no aspects. {_EXAMPLE}")
    if stray := sorted(set(document) - {"aspects"}):
        raise RecipeError(f"{source}: {stray[0]!r} is outside [aspects]. {_EXAMPLE}")
    if len(entries) > MAX_ASPECTS:
        raise RecipeError(f"{source} has {len(entries)} aspects; the limit is {MAX_ASPECTS}.")
    aspects: dict[str, Aspect] = {}
    for name, entry in entries.items():
        fields = entry if isinstance(entry, dict) else {"terms": entry}
        try:
            aspect = Aspect.model_validate({**fields, "name": name})
        except ValidationError as error:
            problem = error.errors()[0]
            raise RecipeError(
                f"{source}: aspect {name!r}, {problem['loc'][0]}: {problem['msg']}. {_EXAMPLE}"
            ) from None
        if aspect.name == OVERALL:
            raise RecipeError(f"{source}: the name {OVERALL!r} is reserved. Choose another.")
        if aspect.name in aspects:
            raise RecipeError(f"{source}: {aspect.name!r} is there twice. Merge the two.")
        aspects[aspect.name] = aspect
    return tuple(aspects.values())
