"""What the matcher makes of some texts. Its answers are cached, as numbers."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.values import MATTER_WIDTH, STANCE_WIDTH, Meaning, Vectors

_CHUNK_CHARS = 120_000
_EDGES = np.cumsum([3, MATTER_WIDTH, STANCE_WIDTH])


class Said(NamedTuple):
    """Texts that are cached together, and the reviews that they came from."""

    texts: Sequence[str]
    review_ids: Collection[str]


def meanings_of(said: Sequence[Said], workspace: Workspace) -> list[list[Meaning]]:
    def compute(chunk: Sequence[Sequence[str]]) -> list[bytes]:
        distinct = list(dict.fromkeys(text for texts in chunk for text in texts))
        with workspace.stopwatch.timing("embed"):
            packed = dict(
                zip(distinct, map(_pack, workspace.models.meanings(distinct)), strict=True)
            )
        return [b"".join(packed[text] for text in texts) for texts in chunk]

    model = workspace.models.fingerprint(Role.MATCHER)
    requests = [
        Request(
            key=digest("meanings", model, *texts),
            item=texts,
            review_ids=review_ids,
            cost=sum(map(len, texts)),
        )
        for texts, review_ids in said
        if texts
    ]
    answers = iter(
        workspace.stored_or_computed(
            "Comparing opinions", requests, compute, chunk_cost=_CHUNK_CHARS
        )
    )
    return [_unpack(next(answers), len(texts)) if texts else [] for texts, _ in said]


def _pack(meaning: Meaning) -> bytes:
    scores = [meaning.reach, meaning.fitness, meaning.worth]
    parts = (scores, meaning.matter, meaning.stance, meaning.vector)
    return np.concatenate(parts).astype("<f2").tobytes()


def _unpack(packed: bytes, count: int) -> list[Meaning]:
    rows: Vectors = np.frombuffer(packed, "<f2").astype(np.float32).reshape(count, -1)
    scores, *vectors = np.hsplit(rows, _EDGES)
    return [
        Meaning(vector=vector, matter=matter, stance=stance, reach=reach, fitness=fit, worth=worth)
        for (reach, fit, worth), matter, stance, vector in zip(
            scores.tolist(), *vectors, strict=True
        )
    ]
