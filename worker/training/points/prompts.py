"""What the writer is asked, and should answer, drawn from a group of opinions."""

import random
import re
from collections.abc import Iterator

from worker.pipeline.models.clauses.card import NO_POINT, prompt
from worker.training.points.examples import Example

_SIZES = (1, 2, 3, 4, 4)
_STRAY_CHANCE = 0.3
_PLURAL_CHANCE = 0.15
_POINTLESS_CHANCE = 0.6


def prompts_of(example: Example, chance: random.Random) -> Iterator[tuple[str, str]]:
    """For each point, a few of its opinions. Clusters are untidy, so one may be a stray."""

    def asked(places: list[int], clause: str) -> tuple[str, str]:
        is_plural = chance.random() < _PLURAL_CHANCE
        if pronoun := re.search(r"\b(?:(they|them|their)|its?)\b", clause):
            is_plural = bool(pronoun[1])
        said = [example.opinions[at] for at in chance.sample(places, len(places))]
        return prompt(example.polarity, said, is_plural=is_plural), clause

    points = list(example.points.items())
    if example.shown:
        yield asked(list(range(len(example.opinions)))[: example.shown], points.pop(0)[0])
    for _, members in points:
        places = chance.sample(members, min(chance.choice(_SIZES), len(members)))
        shared = (clause for clause, its in example.points.items() if set(its) >= set(places))
        narrowest = min(shared, key=lambda clause: len(example.points[clause]))
        others = [at for at in range(len(example.opinions)) if at not in members]
        if len(places) > 1 and others and chance.random() < _STRAY_CHANCE:
            places.append(chance.choice(others))
        yield asked(places, narrowest)
    if example.pointless and chance.random() < _POINTLESS_CHANCE:
        count = min(chance.choice((1, 1, 2, 3)), len(example.pointless))
        yield asked(chance.sample(example.pointless, count), NO_POINT)
