"""What the models found in one review, in the form that is cached: offsets and numbers only."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from worker.pipeline.values import Span, Vectors

NO_ASPECT = -1
_HEADER_BYTES = 2


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Finding:
    span: Span
    aspect: int
    score: float
    readability: float
    negated: bool
    embedding: Vectors


def pack(findings: Sequence[Finding]) -> bytes:
    if not findings:
        return b""
    width = len(findings[0].embedding)
    rows = [
        (*each.span, each.aspect, each.score, each.readability, each.negated, each.embedding)
        for each in findings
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
