"""What a run of training learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from worker.pipeline.models.opinions.card import SHIPPED
from worker.training.opinions.examples import Example, made_up_examples, read_examples
from worker.training.opinions.public import public_examples
from worker.training.run import Run

_FRESH_RATE, _TUNING_RATE = 3e-4, 5e-5
_OWN_REPEATS = 4
_SHORT_CHARS = 100
_LEAST_REHEARSED = 400


@dataclass(frozen=True, kw_only=True, slots=True)
class Course:
    examples: Sequence[Example]
    extras: Sequence[Example] = ()
    """Each is seen in one epoch only."""
    epochs: int
    learning_rate: float
    start: Path | None
    """A trained reader's folder. With none, training starts from the plain encoder."""


def plan_course(
    files: Sequence[Path], data: Path | None, epochs: int, learning_rate: float | None, run: Run
) -> Course:
    """A shop's own examples are mixed with made-up ones, so that the rest is not forgotten."""
    run.progress.begin("Reading examples", None)
    own = [example for file in files for example in read_examples(file)] * _OWN_REPEATS
    others, extras = made_up_examples(), []
    if data:
        # The short ones hold the awkward cases, and cost little.
        others += [each for each in others if len(each.text) <= _SHORT_CHARS]
        full, extras = public_examples(data)
        others += full
    else:
        count = min(max(len(own), _LEAST_REHEARSED), len(others))
        others = random.Random(run.seed).sample(others, count)
    return Course(
        examples=own + others,
        extras=extras,
        epochs=epochs,
        learning_rate=learning_rate or (_FRESH_RATE if data else _TUNING_RATE),
        start=None if data else SHIPPED,
    )
