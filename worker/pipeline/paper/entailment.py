"""Which opinions, if any, support every claim of a sentence?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.cache import Workspace
from worker.pipeline.paper.claims import Claim, plain_claims
from worker.pipeline.values import Polarity
from worker.pipeline.verify.support import Pair, supported
from worker.pipeline.words import content_words, words

_STEM_LETTERS = 5

Attempt = tuple[tuple["Source", ...], str]
"""A premise, and one wording of a claim."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Source:
    """An opinion, as far as the verifier is concerned."""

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


def _pairs(claim: Claim, sources: Sequence[Source]) -> list[Attempt]:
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
    wordings = claim.wordings if matching else claim.wordings[:1]
    return [(premise, wording) for premise in premises for wording in wordings]


def _entailed(attempts: Sequence[Attempt], workspace: Workspace) -> set[Attempt]:
    pairs = [Pair(_joined(its), claim, [s.review_id for s in its]) for its, claim in attempts]
    held = supported(pairs, workspace)
    return {attempt for attempt, pair in zip(attempts, pairs, strict=True) if pair[:2] in held}


def _joined(sources: Sequence[Source]) -> str:
    return " ".join(source.text for source in sources)


def _stems(text: str) -> set[str]:
    return {
        word[:_STEM_LETTERS] for word in content_words(text) - {"not", "like", "find", "dislike"}
    }
