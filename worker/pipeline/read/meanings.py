"""What the matcher makes of some texts. Its answers are cached, as numbers."""

import struct
from collections.abc import Collection, Sequence
from typing import NamedTuple

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.meaning import Meaning
from worker.pipeline.models.roles import Role

_CHUNK_CHARS = 120_000
_SCORES = struct.Struct("<3e")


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
    return _SCORES.pack(meaning.reach, meaning.fitness, meaning.worth) + meaning.numbers


def _unpack(packed: bytes, count: int) -> list[Meaning]:
    size, meanings = len(packed) // count, []
    for start in range(0, len(packed), size):
        reach, fitness, worth = _SCORES.unpack_from(packed, start)
        numbers = packed[start + _SCORES.size : start + size]
        meanings.append(Meaning(numbers=numbers, reach=reach, fitness=fitness, worth=worth))
    return meanings
