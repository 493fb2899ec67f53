"""Work out a product's aspects from its reviews. Names are keys, so one that is given stays."""

import zlib
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from worker.pipeline.aspects import Aspect, built_in_aspects
from worker.pipeline.nouns import Nouns
from worker.pipeline.routing import mention_pattern
from worker.pipeline.values import Review
from worker.pipeline.words import singular
from worker.pipeline.workspace import Workspace

MAX_DISCOVERED = 15
_SAMPLE_REVIEWS = 3000
_CANDIDATES = 60
_SYNONYMS = 0.72
_MIN_SHARE = 0.004
# These have no noun of their own in most reviews, and mean the same for any product.
_FOUND_BY_TERMS = ("price", "ease of use", "durability", "customer service", "comfort", "size")


class Discovered(BaseModel):
    """Stored with the product, as an input to its later jobs."""

    model_config = ConfigDict(frozen=True)

    aspects: tuple[Aspect, ...]
    review_count: int
    again: bool = False
    """Someone has asked for another look."""


def discover(
    reviews: Sequence[Review], earlier: Discovered | None, workspace: Workspace
) -> Discovered:
    """Looks again only when the reviews have doubled, or on request, and then only adds."""
    texts = sample_texts(reviews, limit=None)
    if earlier and not earlier.again and len(texts) < max(2 * earlier.review_count, 1):
        return earlier
    # An aspect that nobody mentions any more has no rows, and can give up its place.
    kept = [
        aspect for aspect in (earlier.aspects if earlier else ()) if _mentions(aspect, texts, 1)
    ]
    with workspace.stopwatch.timing("discover"):
        found = _find(texts[:_SAMPLE_REVIEWS], kept, workspace)
    return Discovered(aspects=(*kept, *found)[:MAX_DISCOVERED], review_count=len(texts))


def sample_texts(reviews: Sequence[Review], limit: int | None = _SAMPLE_REVIEWS) -> list[str]:
    """Distinct texts, in an order that does not depend on when they came."""
    texts = {review.text for review in reviews if review.text}
    return sorted(texts, key=lambda text: (zlib.crc32(text.encode()), text))[:limit]


def _find(texts: Sequence[str], kept: Sequence[Aspect], workspace: Workspace) -> list[Aspect]:
    nouns = Nouns.of(texts)
    own_names = nouns.own_names()
    enough = max(2.0, _MIN_SHARE * len(texts))
    # The frames are rare in a small product, so there one is enough to show that a word is a noun.
    judged = [
        noun
        for noun, count in nouns.judged.items()
        if noun not in own_names and count >= max(1 + (len(texts) > 100), 0.1 * nouns.mentioned[noun])
    ]
    judged.sort(key=lambda noun: (-nouns.judged[noun], noun))
    judged = judged[:_CANDIDATES]

    known = [*kept, *(each for each in built_in_aspects().values() if singular(each.name) not in own_names)]
    aspects = {aspect.name: aspect for aspect in kept}
    evidence = dict.fromkeys(aspects, 0.0)
    new_nouns = []
    for noun in judged:
        if aspect := _owner(noun, known):
            aspects.setdefault(aspect.name, _without(aspect, own_names))
            evidence[aspect.name] = evidence.get(aspect.name, 0) + nouns.judged[noun]
        else:
            new_nouns.append(noun)
    for group in _synonym_groups(new_nouns, workspace):
        name = nouns.spelling(group[0])
        aspects.setdefault(name, Aspect(name=name, terms=tuple(each for each in group if each != name)))
        evidence[name] = sum(nouns.judged[noun] for noun in group)
    for name in _FOUND_BY_TERMS:
        aspects.setdefault(name, built_in_aspects()[name])

    scores = {}
    for name, aspect in aspects.items():
        mentions = _mentions(aspect, texts, len(texts))
        judgements = max(evidence.get(name, 0), 0.3 * mentions if name in _FOUND_BY_TERMS else 0)
        is_built_in = name in built_in_aspects()
        if aspect not in kept and mentions >= enough + (not is_built_in):
            scores[name] = (1.5 if is_built_in else 1) * judgements**0.6 * mentions**0.4
    return [aspects[name] for name in sorted(scores, key=lambda name: (-scores[name], name))]


def _owner(noun: str, known: Sequence[Aspect]) -> Aspect | None:
    named = (each for each in known if singular(each.name) == noun)
    with_term = (
        each for each in known if (match := mention_pattern(each).fullmatch(noun)) and match["term"]
    )
    return next(named, None) or next(with_term, None)


def _without(aspect: Aspect, own_names: frozenset[str]) -> Aspect:
    """For a monitor, "screen" is the product."""
    terms = tuple(term for term in aspect.terms if singular(term) not in own_names)
    return aspect.model_copy(update={"terms": terms})


def _synonym_groups(nouns: Sequence[str], workspace: Workspace) -> list[list[str]]:
    """Each noun joins the first, and so the commonest, that means the same."""
    if not nouns:
        return []
    vectors = workspace.models.embed(nouns)
    groups: dict[int, list[str]] = {}
    for index, noun in enumerate(nouns):
        alike = (first for first in groups if vectors[first] @ vectors[index] >= _SYNONYMS)
        groups.setdefault(next(alike, index), []).append(noun)
    return list(groups.values())


def _mentions(aspect: Aspect, texts: Sequence[str], at_most: int) -> int:
    pattern, count = mention_pattern(aspect), 0
    for text in texts:
        count += any(match["term"] for match in pattern.finditer(text))
        if count == at_most:
            break
    return count
