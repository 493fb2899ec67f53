"""Find an aspect's terms, however they are spelt, and tell which names mean the same."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.values import Vectors

SAME_MEANING = 0.69
"""Names whose vectors are this close are synonyms, such as "odor" and "smell"."""
_NAMES_PER_CHUNK = 1000


def is_mentioned(aspect: Aspect, text: str) -> bool:
    return any(match["term"] for match in _pattern(aspect).finditer(text))


@lru_cache(maxsize=1 << 14)
def is_called(aspect: Aspect, name: str) -> bool:
    """The name is the aspect's own, or one of its terms."""
    match = _pattern(aspect).fullmatch(name)
    return bool(match and match["term"])


def vectors_of(
    names: Sequence[str], workspace: Workspace, review_ids: Sequence[str] = ()
) -> dict[str, Vectors]:
    """Texts that are a review's words come with its id."""

    def compute(chunk: Sequence[str]) -> list[bytes]:
        return [each.astype("<f4").tobytes() for each in workspace.models.embed(chunk)]

    model = workspace.models.fingerprint(Role.EMBEDDING)
    requests = [
        Request(key=digest("name", model, each), item=each, review_ids=review_ids[at : at + 1])
        for at, each in enumerate(names)
    ]
    packed = workspace.stored_or_computed(
        "Finding aspects", requests, compute, chunk_cost=_NAMES_PER_CHUNK
    )
    return {name: np.frombuffer(each, "<f4") for name, each in zip(names, packed, strict=True)}


@lru_cache(maxsize=1024)
def _pattern(aspect: Aspect) -> re.Pattern[str]:
    """Matches ignored phrases too, so that they use up their terms; those set no `term` group."""
    terms = _any_of((aspect.name, *aspect.terms, *aspect.cues))
    ignored = f"{_any_of(aspect.ignore)}|" if aspect.ignore else ""
    return re.compile(rf"(?<!\w)(?:{ignored}(?P<term>{terms}))(?!\w)", re.IGNORECASE)


def _any_of(phrases: Sequence[str]) -> str:
    return "|".join(_spellings(phrase) for phrase in sorted(phrases, key=len, reverse=True))


def _spellings(phrase: str) -> str:
    """Plural or not, and with its words spaced, hyphenated or joined."""
    pattern = r"[\s-]*".join(re.escape(word) for word in re.split(r"[ -]", phrase))
    if re.search(r"[^aeiou]y$", phrase):
        return f"{pattern[:-1]}(?:y|ies)"
    return f"{pattern}(?:es)?" if phrase.endswith(("s", "x", "ch", "sh")) else f"{pattern}s?"
