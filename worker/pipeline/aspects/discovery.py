"""Work out a product's aspects from what its reviewers discuss. Names are keys, so they stay."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, ConfigDict

from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import Aspect, built_in_aspects, built_in_sets
from worker.pipeline.aspects.terms import SAME_MEANING, is_called, vectors_of
from worker.pipeline.cache import Workspace
from worker.pipeline.tally import Counts, tallied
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


@dataclass(slots=True)
class _Target:
    """A thing that opinions judge."""

    spellings: Counts = field(default_factory=Counts)
    voices: Counts = field(default_factory=Counts)
    topics: Counts = field(default_factory=Counts)


class _Census:
    def __init__(self) -> None:
        self.voices = Counts()
        self.topics = defaultdict[str, Counts](Counts)
        """Who raises each, and how often."""
        self.targets = defaultdict[tuple[str, ...], _Target](_Target)

    def count(self, opinion: Opinion, by: int) -> None:
        voice = opinion.review.voice
        self.voices.add(voice, by)
        for topic in opinion.topics:
            self.topics[topic].add(voice, by)
        for said in opinion.targets if opinion.clarity else ():
            *first, last = words = said.lower().split()
            key = *first, singular(last)
            target = self.targets[key]
            target.spellings.add(" ".join(words), by)
            target.voices.add(voice, by)
            for topic in opinion.topics:
                target.topics.add(topic, by)
            if not target.voices:
                del self.targets[key]


def discover(opinions: Sequence[Opinion], earlier: Discovered, workspace: Workspace) -> Discovered:
    """Given its own result and the same opinions, it changes nothing."""
    with workspace.stopwatch.timing("discover"):
        census = tallied(_Census, opinions, workspace.memory)
        is_small = len(census.voices) < _FEW_REVIEWERS
        least = max(_LEAST_REVIEWERS, _LEAST_SHARE * len(census.voices))
        fitting = _fitting_set(census)
        topics = _topics(census, fitting)
        found = topics | _parts(census, list(topics), least, workspace)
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


def _fitting_set(census: _Census) -> tuple[Aspect, ...]:
    """The built-in set whose own topics are raised most, with those that suit any product."""
    general = built_in_sets()["general"]
    raised = Counter({topic: its.total() for topic, its in census.topics.items()})

    def fit(aspects: Sequence[Aspect]) -> int:
        return sum(raised[each.name] for each in aspects if each not in general)

    best = max((its for name, its in built_in_sets().items() if name != "paper"), key=fit)
    return (*best, *general) if fit(best) else general


def _topics(census: _Census, fitting: Sequence[Aspect]) -> Voices:
    """A topic that the fitting set counts as part of an aspect is not one of its own."""
    voices: Voices = defaultdict(set)
    named = {each.name: each for each in fitting}
    for topic, its in sorted(census.topics.items()):
        if its and topic != GENERAL:
            plain = built_in_aspects().get(topic) or Aspect(name=topic)
            aspect = named.get(topic) or next((e for e in fitting if is_called(e, topic)), plain)
            voices[aspect].update(its)
    return dict(voices)


def _parts(census: _Census, known: Sequence[Aspect], least: float, workspace: Workspace) -> Voices:
    """Things that many judge and that the reader has no one topic for, such as a turntable."""
    about = {
        e.spellings.commonest()[0]: e for e in census.targets.values() if len(e.voices) >= least
    }
    voices = {name: its.voices for name, its in about.items()}
    names = [
        name
        for name in sorted(about, key=lambda name: (-len(voices[name]), name))
        if len(name) <= _LONGEST_NAME
        and name.replace(" ", "").isalpha()
        and _is_part(about[name])
        and not any(is_called(each, name) for each in known)
    ][:_MOST_PARTS]
    return {
        Aspect(name=name, terms=tuple(others)): set(voices[name]).union(
            *map(voices.__getitem__, others)
        )
        for name, others in _synonyms(names, known, workspace).items()
    }


def _is_part(target: _Target) -> bool:
    """Not another word for a topic, nor the product, of which people say what they say of any."""
    topics, opinions = target.topics, target.spellings.total()
    of_any = topics[GENERAL] + sum(topics[each.name] for each in built_in_sets()["general"])
    is_whole = topics[GENERAL] >= _WHOLE_PRODUCT_SHARE * opinions
    return not is_whole and 2 * max(of_any, *topics.values(), 0) < opinions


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
