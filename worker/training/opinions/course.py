"""What a run of training learns from."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from worker.pipeline.models.opinions.card import SHIPPED
from worker.training.opinions.examples import Example, made_up_examples, read_examples
from worker.training.opinions.public import public_examples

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


def public_rounds(
    data: Path, epochs: int, learning_rate: float | None, first_output: Path
) -> tuple[Course, Course]:
    """This project's labels, then one gentler pass in which DMASTE's own take their place.

    Its authors mark fewer things as opinions, and agreeing with them makes the reader more careful.
    """
    made_up, public = made_up_examples(), public_examples(data)
    # The short ones hold the awkward cases, and cost little.
    short = [each for each in made_up if len(each.text) <= _SHORT_CHARS]
    labelled, in_dmaste = ({each.text for each in its} for its in (public.labelled, public.dmaste))
    rate = learning_rate or _FRESH_RATE
    first = Course(
        examples=[*made_up, *short, *public.labelled],
        extras=[each for each in (*public.dmaste, *public.others) if each.text not in labelled],
        epochs=epochs,
        learning_rate=rate,
        start=None,
    )
    rest = [each for each in public.labelled if each.text not in in_dmaste]
    examples = [*made_up, *short, *rest, *public.dmaste]
    return first, Course(examples=examples, epochs=1, learning_rate=rate / 2, start=first_output)


def own_round(files: Sequence[Path], epochs: int, learning_rate: float | None, seed: int) -> Course:
    """A shop's own examples are mixed with made-up ones, so that the rest is not forgotten."""
    own = [example for file in files for example in read_examples(file)] * _OWN_REPEATS
    made_up = made_up_examples()
    count = min(max(len(own), _LEAST_REHEARSED), len(made_up))
    return Course(
        examples=[*own, *random.Random(seed).sample(made_up, count)],
        epochs=epochs,
        learning_rate=learning_rate or _TUNING_RATE,
        start=SHIPPED,
    )
