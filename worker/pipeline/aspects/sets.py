"""Aspect sets: the built-in ones, and users' own TOML files."""

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib import resources
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from worker.pipeline.errors import RecipeError
from worker.pipeline.values import OVERALL

AUTO = "auto"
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
    """Other nouns for it, or for its parts."""
    cues: tuple[Phrase, ...] = ()
    """Words that point to it without naming it, such as "overpriced"."""
    ignore: tuple[Phrase, ...] = ()
    """Phrases that hold a term and mean something else, such as "brand new"."""


AspectSet = str | tuple[Aspect, ...]
"""`auto`, a built-in set's name, or the aspects themselves."""


class ByCategory(BaseModel):
    """An aspect set for each product category, so that a category's products can be compared."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    categories: dict[str, AspectSet]
    others: AspectSet


@cache
def built_in_sets() -> Mapping[str, tuple[Aspect, ...]]:
    files = sorted(resources.files(__package__).joinpath("built_in").iterdir(), key=str)
    return {
        file.name.removesuffix(".toml"): _parse(
            tomllib.loads(file.read_text("utf-8"))["aspects"], file.name
        )
        for file in files
    }


@cache
def built_in_aspects() -> Mapping[str, Aspect]:
    """By name. Where sets differ, the first in alphabetical order wins."""
    sets = reversed(list(built_in_sets().values()))
    return {aspect.name: aspect for aspects in sets for aspect in aspects}


def is_built_in(aspect: Aspect) -> bool:
    return any(aspect in aspects for aspects in built_in_sets().values())


def category_key(category: str) -> str:
    return " ".join(category.casefold().split())


def choose_aspects(name_or_file: str | Path) -> AspectSet | ByCategory:
    """A name as it is, or a file's content, since workers may not be able to see the file."""
    if isinstance(name_or_file, str) and name_or_file in _set_names():
        return name_or_file
    path = Path(name_or_file)
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on an over-long name
        raise RecipeError(
            f"{path} is neither an aspect set ({', '.join(_set_names())}) nor a file."
        )
    try:
        document = tomllib.loads(read_small_file(path))
    except (ValueError, RecursionError) as error:
        raise RecipeError(f"{path} is not valid TOML: {error}. {_EXAMPLE}") from None
    if stray := sorted(set(document) - {"aspects", "categories"}):
        raise RecipeError(f"{path}: {stray[0]!r} is outside [aspects]. {_EXAMPLE}")
    if "categories" not in document:
        return _users_set(document.get("aspects"), str(path))
    if not isinstance(document["categories"], dict):
        raise RecipeError(f'{path}: write a [categories] line, then such as: dresses = "clothing"')
    return ByCategory(
        categories={
            category_key(category): _users_set(entries, f"{path}, category {category!r}")
            for category, entries in document["categories"].items()
        },
        others=_users_set(document.get("aspects", AUTO), str(path)),
    )


def read_small_file(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise RecipeError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise RecipeError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise RecipeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def to_toml(aspects: Sequence[Aspect]) -> str:
    """A file that `choose_aspects` reads back. These JSON strings and lists are valid TOML."""
    dump = partial(json.dumps, ensure_ascii=False)
    return "\n".join(
        f"[aspects.{dump(aspect.name)}]\nterms = {dump(aspect.terms)}\n"
        + (f"cues = {dump(aspect.cues)}\n" if aspect.cues else "")
        + (f"ignore = {dump(aspect.ignore)}\n" if aspect.ignore else "")
        for aspect in aspects
    )


def _set_names() -> list[str]:
    return [AUTO, *built_in_sets()]


def _users_set(entries: object, source: str) -> AspectSet:
    if isinstance(entries, str):
        if entries not in _set_names():
            raise RecipeError(f"{source}: no set is named {entries!r} ({', '.join(_set_names())}).")
        return entries
    return tuple(
        aspect
        if aspect != Aspect(name=aspect.name)
        else built_in_aspects().get(aspect.name, aspect)
        for aspect in _parse(entries, source)
    )


def _parse(entries: object, source: str) -> tuple[Aspect, ...]:
    if isinstance(entries, list) and all(isinstance(name, str) for name in entries):
        entries = {name: [] for name in entries}
    if not entries or not isinstance(entries, dict):
        raise RecipeError(f"{source} has no aspects. {_EXAMPLE}")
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
