"""How well a column suits a field, by the traits and words that `clues.toml` lists."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files

from producer.columns.content import Content

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
_DATA = tomllib.loads(files("producer.columns").joinpath("clues.toml").read_text(encoding="utf-8"))

ASIDE: Sequence[str] = _DATA["aside"]
INCIDENTAL: Sequence[str] = _DATA["incidental"]
FAMILY: Sequence[str] = _DATA["family"]


def mentions(name: str, clues: Iterable[str]) -> int:
    """How many of these words the name has."""
    words = f" {' '.join(_WORD.findall(name)).casefold()} "
    return sum(
        clue in words if len(clue) >= 6 else f" {clue} " in words or f" {clue}s " in words
        for clue in clues
    )


@dataclass(frozen=True, kw_only=True)
class Clue:
    sure: Sequence[str] = ()
    likely: Sequence[str] = ()
    maybe: Sequence[str] = ()
    words: Sequence[str] = ()
    also: Sequence[str] = ()
    prefer: Sequence[str] = ()
    never: Sequence[str] = ()

    def is_named(self, name: str) -> bool:
        return bool(mentions(name, self.words) and (not self.also or mentions(name, self.also)))

    def suits(self, column: Content) -> bool:
        """Whether the column would be taken for the field if it had no rival."""
        traits = [*self.sure, *(self.likely if self.is_named(column.name) else ())]
        return self._allows(column.name) and column.has_any(traits)

    def might_suit(self, column: Content) -> bool:
        return self._allows(column.name) and column.has_any(self.maybe)

    def merit(self, name: str) -> int:
        named = mentions(name, self.words)
        return (2 if named else 0) + (named > 1) + mentions(name, self.prefer)

    def _allows(self, name: str) -> bool:
        return bool(name) and not mentions(name, (*ASIDE, *self.never))


CLUES: Mapping[str, Clue] = {field: Clue(**entry) for field, entry in _DATA["fields"].items()}
