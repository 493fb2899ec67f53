"""Work out a product's aspects from what its reviewers discuss. Names are keys, so they stay."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mode

from pydantic import BaseModel, ConfigDict

from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import Aspect, built_in_aspects, built_in_sets
from worker.pipeline.aspects.terms import SAME_MEANING, is_called, vectors_of
from worker.pipeline.cache import Workspace
from worker.pipeline.values import GENERAL, Opinion
from worker.pipeline.words import singular

MAIN_ASPECTS = 15
"""So many are found at one time."""
MOST_ASPECTS = 25
"""Later topics join those that are stored, up to this many. Then the least discussed give way."""

_LEAST_REVIEWERS = 3
_LEAST_SHARE = 0.005
_FEW_REVIEWERS = 30
_WHOLE_PRODUCT_SHARE = 0.1
_MOST_PARTS = 40
_LONGEST_NAME = 30

Voices = dict[Aspect, set[str]]
"""Who has an opinion on each."""


class Discovered(BaseModel):
    """Stored with the product, as an input to its later jobs."""

    model_config = ConfigDict(frozen=True)

    aspects: tuple[Aspect, ...] = ()


def discover(opinions: Sequence[Opinion], earlier: Discovered, workspace: Workspace) -> Discovered:
    """Given its own result and the same opinions, it changes nothing."""
    reviewers = len({each.review.voice for each in opinions})
    is_small = reviewers < _FEW_REVIEWERS
    least = max(_LEAST_REVIEWERS, _LEAST_SHARE * reviewers)
    with workspace.stopwatch.timing("discover"):
        fitting = _fitting_set(opinions)
        topics = _topics(opinions, fitting)
        found = topics | _parts(opinions, list(topics), least, workspace)
    # Too few reviews repeat a topic, so a small product takes what suits its kind.
    worthy = [a for a in found if len(found[a]) >= least or (is_small and a in fitting)]
    main = sorted(worthy, key=lambda each: (-len(found[each]), each.name))[:MAIN_ASPECTS]

    kept = [built_in_aspects().get(each.name, each) for each in earlier.aspects]
    by_name = {each.name: each for each in (*kept, *main)}
    new = [each for each in main if not any(is_called(old, each.name) for old in kept)]
    aspects = [by_name[each.name] for each in (*kept, *new)]
    if len(aspects) > MOST_ASPECTS:
        counts = Counter(name for o in assign(opinions, aspects, workspace) for name in o.aspects)
        ranked = sorted(aspects, key=lambda each: (each not in main, -counts[each.name]))
        aspects = [each for each in aspects if each in ranked[:MOST_ASPECTS]]
    return Discovered(aspects=tuple(aspects))


def _fitting_set(opinions: Sequence[Opinion]) -> tuple[Aspect, ...]:
    """The built-in set whose own topics are raised most, with those that suit any product."""
    general = built_in_sets()["general"]
    raised = Counter(topic for each in opinions for topic in each.topics)

    def fit(aspects: Sequence[Aspect]) -> int:
        return sum(raised[each.name] for each in aspects if each not in general)

    best = max((its for name, its in built_in_sets().items() if name != "paper"), key=fit)
    return (*best, *general) if fit(best) else general


def _topics(opinions: Sequence[Opinion], fitting: Sequence[Aspect]) -> Voices:
    """A topic that the fitting set counts as part of an aspect is not one of its own."""
    voices: Voices = defaultdict(set)
    named = {each.name: each for each in fitting}
    for opinion in opinions:
        for topic in opinion.topics:
            if topic not in named:
                plain = built_in_aspects().get(topic) or Aspect(name=topic)
                named[topic] = next((each for each in fitting if is_called(each, topic)), plain)
            if topic != GENERAL:
                voices[named[topic]].add(opinion.review.voice)
    return dict(voices)


def _parts(
    opinions: Sequence[Opinion], known: Sequence[Aspect], least: float, workspace: Workspace
) -> Voices:
    """Things that many judge and that the reader has no one topic for, such as a turntable."""
    spellings = defaultdict(list)
    for opinion in opinions:
        for target in opinion.targets if opinion.clarity else ():
            *first, last = words = target.lower().split()
            spellings[(*first, singular(last))].append((" ".join(words), opinion))
    about = {
        mode(name for name, _ in pairs): [opinion for _, opinion in pairs]
        for pairs in spellings.values()
    }
    voices = {name: {each.review.voice for each in its} for name, its in about.items()}
    names = [
        name
        for name in sorted(about, key=lambda name: (-len(voices[name]), name))
        if len(voices[name]) >= least
        and len(name) <= _LONGEST_NAME
        and name.replace(" ", "").isalpha()
        and _is_part(about[name])
        and not any(is_called(each, name) for each in known)
    ][:_MOST_PARTS]
    return {
        Aspect(name=name, terms=tuple(others)): voices[name].union(*map(voices.__getitem__, others))
        for name, others in _synonyms(names, known, workspace).items()
    }


def _is_part(opinions: Sequence[Opinion]) -> bool:
    """Not another word for a topic, nor the product, of which people say what they say of any."""
    topics = Counter(topic for each in opinions for topic in each.topics)
    of_any = topics[GENERAL] + sum(topics[each.name] for each in built_in_sets()["general"])
    is_whole = topics[GENERAL] >= _WHOLE_PRODUCT_SHARE * len(opinions)
    return not is_whole and 2 * max(of_any, *topics.values(), 0) < len(opinions)


def _synonyms(
    names: Sequence[str], known: Sequence[Aspect], workspace: Workspace
) -> Mapping[str, Sequence[str]]:
    """Each name joins the first that means the same. Those that join a known aspect are dropped."""
    if not names:
        return {}
    groups: dict[str, list[str]] = {each.name: [] for each in known}
    vectors = vectors_of([*groups, *names], workspace)
    for name in names:
        twin = next((e for e in groups if vectors[e] @ vectors[name] >= SAME_MEANING), None)
        if twin is None:
            groups[name] = []
        else:
            groups[twin].append(name)
    return {name: groups[name] for name in names if name in groups}
