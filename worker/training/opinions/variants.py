"""The same review, now and then as a less careful person or a scraper would have left it."""

import random
import re
from dataclasses import replace

from worker.pipeline.values import Span
from worker.training.opinions.examples import Example

_WITHOUT_STARS = 0.25
_LOWER_CASE = 0.08
_UPPER_CASE = 0.01
_RUN_ON = 0.06
_GLUED = 0.1
_FULL_STOP = re.compile(r"(?<=[a-z]{2})[.!\n]+ ?(?=[A-Z])")


def varied(example: Example, chance: random.Random) -> Example:
    roll = chance.random()
    if not example.is_rough and roll < _RUN_ON + _GLUED:
        example = _without_full_stops(example, " " if roll < _RUN_ON else "")
    elif example.text.isascii() and (roll := chance.random()) < _LOWER_CASE + _UPPER_CASE:
        text = example.text.lower() if roll < _LOWER_CASE else example.text.upper()
        example = replace(example, text=text)
    return replace(example, stars=None) if chance.random() < _WITHOUT_STARS else example


def _without_full_stops(example: Example, gap: str) -> Example:
    stops = list(_FULL_STOP.finditer(example.text))

    def moved(span: Span) -> Span:
        return Span(
            *(at - sum(len(s[0]) - len(gap) for s in stops if s.end() <= at) for at in span)
        )

    marks = [
        replace(each, span=moved(each.span), targets=tuple(map(moved, each.targets)))
        for each in example.marks
    ]
    return replace(example, text=_FULL_STOP.sub(gap, example.text), marks=marks)
