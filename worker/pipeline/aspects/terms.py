"""Step 2: which aspects might a clause be about? Cheap and generous; the reader decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.values import Span, Vectors

SIMILARITY = 0.5
"""A clause with no term is routed to the aspect whose name it is at least this close to."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Route:
    aspect: int
    """A position in the aspect set."""
    mention: Span | None
    """Where the clause names the aspect. None if only its meaning led here."""
    is_cue: bool = False


class Router:
    def __init__(self, aspects: Sequence[Aspect], name_vectors: Vectors) -> None:
        self._patterns = [mention_pattern(aspect) for aspect in aspects]
        self._name_vectors = name_vectors

    def routes(self, clause: str, embedding: "Vectors | None") -> list[Route]:
        routes, ignored = [], set()
        for aspect, pattern in enumerate(self._patterns):
            for match in pattern.finditer(clause):
                if match["term"]:
                    routes.append(
                        Route(aspect=aspect, mention=Span(*match.span()), is_cue=bool(match["cue"]))
                    )
                    break
                ignored.add(aspect)
        if routes or embedding is None:
            return routes
        similarity = self._name_vectors @ embedding
        closest = int(similarity.argmax())
        if similarity[closest] < SIMILARITY or closest in ignored:
            return []
        return [Route(aspect=closest, mention=None)]


@lru_cache(maxsize=1024)
def mention_pattern(aspect: Aspect) -> re.Pattern[str]:
    """Matches ignored phrases too, so that they use up their terms; those set no `term` group."""
    cues = _any_of(aspect.cues) or "(?!)"
    terms = f"{_any_of((aspect.name, *aspect.terms))}|(?P<cue>{cues})"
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
