"""A small linear model of how shoppers word praise and complaint.

It is learnt from star ratings by `worker.training.wording`. It knows what a model of film
reviews does not ("lasts a long time"), stays near zero on plain facts, and costs nothing to run.
"""

import math
from collections.abc import Mapping
from functools import cache
from importlib import resources
from itertools import pairwise

from worker.pipeline.words import NEGATIONS, words

WEIGHTS_FILE = "wording.tsv"
_NEGATION_REACH = 4
_MASK = "xsubjectx"


def features(text: str) -> set[str]:
    """Words and pairs of words. Those that follow a negation are marked with "!"."""
    marked, reach = [], 0
    for word in words(text):
        if word in NEGATIONS:
            marked.append("not")
            reach = _NEGATION_REACH
        else:
            marked.append(f"!{word}" if reach else word)
            reach = max(reach - 1, 0)
    return {*marked, *(f"{first} {second}" for first, second in pairwise(marked))}


@cache
def weights() -> Mapping[str, float]:
    lines = resources.files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8").splitlines()
    return {feature: int(weight) / 10 for feature, weight in (line.split("\t") for line in lines)}


def wording_score(text: str, subject: str | None = None) -> float:
    """Above zero for praise. Beyond 1 either way, the words alone are fairly clear.

    The subject is masked: unhappy people mention batteries more, but a mention is no complaint.
    """
    if subject:
        text = " ".join(text.lower().split()).replace(subject, _MASK)
    found, known = features(text), weights()
    return math.fsum(known.get(feature, 0.0) for feature in found) / math.sqrt(len(found) or 1)
