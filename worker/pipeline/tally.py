"""Counts over all of a product's opinions, which an update mends rather than makes again."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol, TypeVar

from worker.pipeline.memory import Memory
from worker.pipeline.values import Opinion


class Tally(Protocol):
    """Nothing may depend on the order of its keys, which is that of arrival."""

    def count(self, opinion: Opinion, by: int) -> None:
        """`by` is 1 for an opinion that has come, and -1 for one that has gone."""


T = TypeVar("T", bound=Tally)


def tallied(kind: type[T], opinions: Iterable[Opinion], memory: Memory) -> T:
    tally, counted = memory.kept(kind, lambda: (kind(), set[Opinion]()))
    present = set(opinions)
    for opinion in present ^ counted:
        tally.count(opinion, 1 if opinion in present else -1)
    memory.keep(kind, (tally, present))
    return tally


class Counts(Counter[str]):
    def add(self, key: str, by: int) -> None:
        """It holds no zeros, so its length is a count too."""
        if total := self.get(key, 0) + by:
            self[key] = total
        else:
            del self[key]

    def commonest(self) -> list[str]:
        return sorted(self, key=lambda key: (-self[key], key))
