"""Work out a product's aspects from its reviews. Names are keys, so one that is given stays."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel, ConfigDict

from worker.pipeline.aspects.nouns import Nouns
from worker.pipeline.aspects.sets import Aspect, built_in_aspects, built_in_sets
from worker.pipeline.aspects.terms import mention_pattern
from worker.pipeline.cache import Workspace
from worker.pipeline.sampling import sample_texts
from worker.pipeline.values import Review
from worker.pipeline.words import singular

MAX_DISCOVERED = 15
_SAMPLE_REVIEWS = 3000
_CANDIDATES = 60
_SYNONYMS = 0.69
_MIN_SHARE = 0.004
_CUE_WEIGHT = 0.25
_DOMAIN_SHARE = 0.08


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


def _find(texts: Sequence[str], kept: Sequence[Aspect], workspace: Workspace) -> list[Aspect]:
    nouns = Nouns.of(texts)
    own_names = nouns.own_names()
    # The frames are rare in a small product, so there one is enough to show that a word is a noun.
    judged = {
        nouns.spelling(noun): count
        for noun, count in sorted(nouns.judged.items(), key=lambda pair: (-pair[1], pair[0]))
        if noun not in own_names
        and count >= max(1 + (len(texts) > 100), nouns.mentioned[noun] / 10)
    }
    likely = [
        _without(aspect, own_names)
        for aspect in (*_domain(judged), *built_in_sets()["general"])
        if singular(aspect.name) not in own_names
    ]
    aspects = {aspect.name: aspect for aspect in (*reversed(likely), *kept)}
    judgements, new_nouns = Counter[str](), []
    for noun in list(judged)[:_CANDIDATES]:
        if aspect := _owner(noun, [*kept, *likely]) or _named(noun, built_in_aspects().values()):
            aspects.setdefault(aspect.name, aspect)
            judgements[aspect.name] += judged[noun]
        else:
            new_nouns.append(noun)
    for name, *synonyms in _synonym_groups(new_nouns, workspace):
        terms = dict.fromkeys(
            singular(each) for each in (name, *synonyms) if singular(each) != name
        )
        aspects.setdefault(name, Aspect(name=name, terms=tuple(terms)))
        judgements[name] += sum(judged[each] for each in (name, *synonyms))

    scores = {}
    for name in aspects.keys() - {aspect.name for aspect in kept}:
        mentions = _mentions(aspects[name], texts, len(texts))
        is_built_in = name in built_in_aspects()
        # "Overpriced" and "easy to use" pass judgement with no noun in a frame.
        evidence = (
            max(judgements[name], _CUE_WEIGHT * mentions) if is_built_in else judgements[name]
        )
        if mentions >= max(2 if is_built_in and judgements[name] else 3, _MIN_SHARE * len(texts)):
            scores[name] = evidence**0.6 * mentions**0.4
    return [aspects[name] for name in sorted(scores, key=lambda name: (-scores[name], name))]


def _domain(judged: Mapping[str, int]) -> tuple[Aspect, ...]:
    """The built-in set that suits the product, if any. A blouse's buttons are not its controls."""
    general = {aspect.name for aspect in built_in_sets()["general"]}

    def fit(aspects: Sequence[Aspect]) -> list[int]:
        own = [aspect for aspect in aspects if aspect.name not in general]
        found = Counter[str]()
        for noun, count in judged.items():
            if aspect := _owner(noun, own):
                found[aspect.name] += count
        return list(found.values())

    fits = {name: fit(aspects) for name, aspects in built_in_sets().items() if name != "paper"}
    best = max(fits, key=lambda name: sum(count**0.5 for count in fits[name]))
    suits = len(fits[best]) >= 2 and sum(fits[best]) >= _DOMAIN_SHARE * sum(judged.values())
    return built_in_sets()[best] if suits else ()


def _owner(noun: str, known: Sequence[Aspect]) -> Aspect | None:
    with_term = (
        each for each in known if (match := mention_pattern(each).fullmatch(noun)) and match["term"]
    )
    return _named(noun, known) or next(with_term, None)


def _named(noun: str, known: Iterable[Aspect]) -> Aspect | None:
    return next((each for each in known if singular(each.name) == singular(noun)), None)


def _without(aspect: Aspect, own_names: frozenset[str]) -> Aspect:
    """For a monitor, "screen" is the product."""
    terms = tuple(term for term in aspect.terms if singular(term) not in own_names)
    return aspect.model_copy(update={"terms": terms})


def _synonym_groups(nouns: Sequence[str], workspace: Workspace) -> list[list[str]]:
    """Each noun joins the first, and so the commonest, that means the same."""
    if not nouns:
        return []
    # "Picture" is close to "photo" and not to "photos", but "music" is closer to "songs".
    vectors = workspace.models.embed([*nouns, *map(singular, nouns)])
    forms = vectors.reshape(2, len(nouns), -1)
    similarity = (forms @ forms.transpose(0, 2, 1)).max(0)
    groups: dict[int, list[str]] = {}
    for index, noun in enumerate(nouns):
        alike = (first for first in groups if similarity[first, index] >= _SYNONYMS)
        groups.setdefault(next(alike, index), []).append(noun)
    return list(groups.values())


def _mentions(aspect: Aspect, texts: Sequence[str], at_most: int) -> int:
    pattern, count = mention_pattern(aspect), 0
    for text in texts:
        count += any(match["term"] for match in pattern.finditer(text))
        if count == at_most:
            break
    return count
