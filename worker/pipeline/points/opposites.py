"""Keep apart claims that differ by one word and share a polarity: "runs small", "runs large"."""

from collections.abc import Sequence

from worker.pipeline.values import Opinion
from worker.pipeline.words import words

_PAIRS = [
    (frozenset(one.split()), frozenset(other.split()))
    for one, other in (
        ("small smaller tiny tight tighter snug", "big bigger large larger huge loose baggy"),
        ("short shorter", "long longer"),
        ("narrow", "wide"),
        ("thin thinner", "thick thicker"),
        ("light lighter lightweight", "heavy heavier"),
        ("loud louder noisy", "quiet quieter silent"),
        ("bright brighter", "dim dark darker"),
        ("fast faster quick quickly", "slow slower slowly"),
        ("hot warm", "cold cool"),
        ("soft softer", "firm stiff hard"),
        ("high higher", "low lower"),
        ("strong", "weak"),
        ("cheap inexpensive", "expensive pricey"),
        ("early", "late"),
        ("easy", "difficult"),
        ("safe", "unsafe"),
        ("comfortable", "uncomfortable"),
    )
]


def split_opposites(opinions: Sequence[Opinion]) -> list[list[Opinion]]:
    """A opinion that takes neither side of a pair stays with the larger."""
    if len(opinions) < 2:
        return [list(opinions)]
    said = {opinion: frozenset(words(opinion.text)) for opinion in opinions}
    vocabulary = frozenset().union(*said.values())
    parts = [list(opinions)]
    for one, other in _PAIRS:
        if not (one & vocabulary and other & vocabulary):
            continue
        for part in list(parts):
            for_one = [each for each in part if one & said[each] and not other & said[each]]
            for_other = [each for each in part if other & said[each] and not one & said[each]]
            if fewer := min(for_one, for_other, key=len):
                leaving = set(fewer)
                part[:] = [each for each in part if each not in leaving]
                parts.append(fewer)
    return parts
