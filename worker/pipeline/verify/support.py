"""Does one text say all that another does?"""

import re
import struct
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.points.quoting import quote
from worker.pipeline.values import Opinion
from worker.pipeline.words import words

SUPPORTED = 0.6
_PAIRS_PER_CHUNK = 1024
_NUMBER = re.compile(
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|thirty|forty|fifty"
)


class Pair(NamedTuple):
    premise: str
    claim: str
    review_ids: Collection[str] = ()


def pair_of(opinion: Opinion, claim: str) -> Pair:
    return Pair(quote(opinion.text), claim, (opinion.review.review_id,))


def has_figures(claim: str) -> bool:
    return bool(_figures(claim))


def keeps_figures(premise: str, claim: str) -> bool:
    """Models are careless with figures."""
    figures = _figures(claim)
    return not figures or figures <= _figures(premise)


def supported(pairs: Iterable[Pair], workspace: Workspace) -> set[tuple[str, str]]:
    """The premises and claims of those that hold."""

    def compute(chunk: Collection[Pair]) -> list[bytes]:
        with workspace.stopwatch.timing("verify"):
            premises, claims = [each.premise for each in chunk], [each.claim for each in chunk]
            chances = workspace.models.entailment(premises, claims)
        return [struct.pack("<f", chance) for chance in chances]

    held, doubtful = set(), []
    for pair in pairs:
        if words(pair.premise) == words(pair.claim):
            held.add((pair.premise, pair.claim))
        elif keeps_figures(pair.premise, pair.claim):
            doubtful.append(pair)
    model = workspace.models.fingerprint(Role.VERIFIER)
    requests = [
        Request(key=digest("support", model, *each[:2]), item=each, review_ids=each.review_ids)
        for each in doubtful
    ]
    answers = workspace.stored_or_computed(
        "Checking against the reviews", requests, compute, chunk_cost=_PAIRS_PER_CHUNK
    )
    return held | {
        (pair.premise, pair.claim)
        for pair, answer in zip(doubtful, answers, strict=True)
        if struct.unpack("<f", answer)[0] >= SUPPORTED
    }


@lru_cache(maxsize=1024)
def _figures(text: str) -> frozenset[str]:
    return frozenset(filter(_NUMBER.fullmatch, words(text)))
