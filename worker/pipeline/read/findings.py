"""What the models found in one review, in the form that is cached: offsets and numbers only."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from worker.pipeline.read.quoting import readability
from worker.pipeline.values import Span, Vectors
from worker.pipeline.words import is_negated

NO_ASPECT = -1
_HEADER_BYTES = 2


@dataclass(frozen=True, kw_only=True, slots=True)
class Unembedded:
    """A finding, before its embedding."""

    text: str
    span: Span
    aspect: int
    score: float
    readability: float

    @classmethod
    def of(cls, review_text: str, span: Span, aspect: int, score: float) -> "Unembedded":
        return cls(
            text=span.of(review_text),
            span=span,
            aspect=aspect,
            score=score,
            readability=readability(review_text, span),
        )


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Finding:
    span: Span
    aspect: int
    score: float
    readability: float
    negated: bool
    embedding: Vectors


def pack(found: Sequence[Unembedded], vectors: Mapping[str, Vectors]) -> bytes:
    if not found:
        return b""
    width = len(vectors[found[0].text])
    rows = [
        (*f.span, f.aspect, f.score, f.readability, is_negated(f.text), vectors[f.text])
        for f in found
    ]
    return width.to_bytes(_HEADER_BYTES, "little") + np.array(rows, _layout(width)).tobytes()


def unpack(packed: bytes) -> list[Finding]:
    if not packed:
        return []
    width = int.from_bytes(packed[:_HEADER_BYTES], "little")
    rows = np.frombuffer(packed, _layout(width), offset=_HEADER_BYTES)
    return [
        Finding(
            span=Span(start, end),
            aspect=aspect,
            score=score,
            readability=readability,
            negated=negated,
            embedding=embedding,
        )
        for (start, end, aspect, score, readability, negated, _), embedding in zip(
            rows.tolist(), rows["embedding"].astype(np.float32), strict=True
        )
    ]


@cache
def _layout(width: int) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("start", "<i4"),
            ("end", "<i4"),
            ("aspect", "<i2"),
            ("score", "<f4"),
            ("readability", "<f4"),
            ("negated", "?"),
            ("embedding", "<f2", (width,)),
        ]
    )
