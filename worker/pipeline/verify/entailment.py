"""Which key points, if any, support every claim of a sentence?"""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.values import Polarity
from worker.pipeline.verify.claims import Claim, plain_claims
from worker.pipeline.words import content_words, words

SUPPORTED = 0.6
_PAIRS_PER_CHUNK = 128
_STEM_LETTERS = 5
_NUMBER = re.compile(
    r"\d+|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|twenty|thirty|forty|fifty"
)

Pair = tuple[tuple["Source", ...], str]
"""A premise, and one wording of a claim."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Source:
    """A key point, as far as the verifier is concerned."""

    text: str
    polarity: Polarity
    review_id: str


def find_support(
    cases: Sequence[tuple[str, Sequence[Source]]], workspace: Workspace
) -> list[tuple[Source, ...]]:
    """For each sentence, the sources that it rests on. Empty if any part of it is unsupported."""
    plans = [
        [] if _copied(*case) else [_pairs(claim, case[1]) for claim in plain_claims(case[0])]
        for case in cases
    ]
    entailed = _entailed([pair for plan in plans for pairs in plan for pair in pairs], workspace)
    found = []
    for plan, case in zip(plans, cases, strict=True):
        premises = [next((pair[0] for pair in pairs if pair in entailed), ()) for pairs in plan]
        sources = tuple(dict.fromkeys(source for premise in premises for source in premise))
        found.append(_copied(*case) or (sources if all(premises) else ()))
    return found


def _copied(sentence: str, sources: Sequence[Source]) -> tuple[Source, ...]:
    return tuple(source for source in sources if words(source.text) == words(sentence))[:1]


def _pairs(claim: Claim, sources: Sequence[Source]) -> list[Pair]:
    """Try the fewest sources that account for the claim's words; for a free paraphrase, each."""
    sources = [each for each in sources if claim.side in (None, each.polarity)]
    unexplained, matching = _stems(claim.wordings[0]), []
    while overlaps := {each: n for each in sources if (n := len(unexplained & _stems(each.text)))}:
        matching.append(max(overlaps, key=overlaps.__getitem__))
        unexplained -= _stems(matching[-1].text)
    premises: list[tuple[Source, ...]] = [(each,) for each in matching or sources]
    # Joining sources invites mixing them up, so only a claim that itself joins things may.
    if len(matching) > 1 and re.search(r",|\b(?:and|with)\b", claim.wordings[0]):
        premises.append(tuple(matching))
    # Verifiers are careless with figures.
    numbers = set(filter(_NUMBER.fullmatch, words(claim.wordings[0])))
    wordings = claim.wordings if matching else claim.wordings[:1]
    return [
        (premise, wording)
        for premise in premises
        if numbers <= set(words(_joined(premise)))
        for wording in wordings
    ]


def _entailed(pairs: Sequence[Pair], workspace: Workspace) -> set[Pair]:
    def compute(chunk: Sequence[Pair]) -> list[bytes]:
        with workspace.stopwatch.timing("verify"):
            premises = [_joined(premise) for premise, _ in chunk]
            chances = workspace.models.entailment(premises, [claim for _, claim in chunk])
        return [struct.pack("<f", chance) for chance in chances]

    model = workspace.models.fingerprint(Role.VERIFIER)
    requests = [
        Request(
            key=digest("support", model, _joined(premise), claim),
            item=(premise, claim),
            review_ids=[source.review_id for source in premise],
        )
        for premise, claim in pairs
    ]
    answers = workspace.stored_or_computed(
        "Checking sentences", requests, compute, chunk_cost=_PAIRS_PER_CHUNK
    )
    chances = (struct.unpack("<f", answer)[0] for answer in answers)
    return {pair for pair, chance in zip(pairs, chances, strict=True) if chance >= SUPPORTED}


def _joined(sources: Sequence[Source]) -> str:
    return " ".join(source.text for source in sources)


def _stems(text: str) -> set[str]:
    return {
        word[:_STEM_LETTERS] for word in content_words(text) - {"not", "like", "find", "dislike"}
    }
