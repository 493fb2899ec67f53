"""What the matcher makes of a claim. A product can have 200,000, so each is kept as bytes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.values import Opinion, Vectors

MATTER_WIDTH, STANCE_WIDTH = 80, 16
_HALF = np.dtype("<f2")
_VECTOR_START = MATTER_WIDTH + STANCE_WIDTH


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Meaning:
    numbers: bytes
    """Its matter, its stance and its vector, in half precision."""
    reach: float
    """A text makes the claim if the cosine of their vectors is at least this."""
    fitness: float
    """The chance that a shop could publish it."""
    worth: float
    """The chance that it tells a shopper something definite, and is no bare verdict."""

    @property
    def vector(self) -> Vectors:
        return self._part(_VECTOR_START, None)

    @property
    def matter(self) -> Vectors:
        """What it is a claim about: "it runs small" and "it fits well" are on one matter."""
        return self._part(0, MATTER_WIDTH)

    @property
    def stance(self) -> Vectors:
        """Of two claims on one matter, those whose stances point apart cannot both be stated."""
        return self._part(MATTER_WIDTH, _VECTOR_START)

    @property
    def is_definite(self) -> bool:
        return self.worth > 1 / 2

    def likeness(self, other: "Meaning") -> float:
        return float(self.vector @ other.vector)

    def _part(self, start: int, end: int | None) -> Vectors:
        return np.frombuffer(self.numbers, _HALF)[start:end].astype(np.float32)


def numbers_of(matter: Vectors, stance: Vectors, vector: Vectors) -> bytes:
    return np.concatenate([matter, stance, vector]).astype(_HALF).tobytes()


def stacked_vectors(opinions: Sequence[Opinion]) -> Vectors:
    """A row for each. There must be some."""
    numbers = np.frombuffer(b"".join([each.meaning.numbers for each in opinions]), _HALF)
    return numbers.reshape(len(opinions), -1)[:, _VECTOR_START:].astype(np.float32)


def typicality(opinions: Sequence[Opinion]) -> dict[Opinion, float]:
    """The mean cosine of each with them all."""
    vectors = stacked_vectors(opinions)
    return dict(zip(opinions, (vectors @ vectors.mean(0)).round(3).tolist(), strict=True))
