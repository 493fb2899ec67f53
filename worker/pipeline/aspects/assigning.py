"""Give each opinion its aspects: by the topic that the reader saw in it, by terms, by meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from worker.pipeline.aspects.sets import Aspect, is_built_in
from worker.pipeline.aspects.terms import SAME_MEANING, is_called, is_mentioned, vectors_of
from worker.pipeline.cache import Workspace
from worker.pipeline.memory import Memory
from worker.pipeline.values import GENERAL, Opinion

_ABOUT = 0.55
"""An opinion with no other aspect is about one whose name is this close to it."""


Edits = Mapping[str, str | None]
"""The name that the shop gives an aspect. Several may get one, and None drops it."""


def assign(
    opinions: Sequence[Opinion], aspects: Sequence[Aspect], workspace: Workspace
) -> list[Opinion]:
    return workspace.for_each(("aspects", *aspects), opinions, partial(_assigned, aspects))


def _assigned(
    aspects: Sequence[Aspect], opinions: Sequence[Opinion], workspace: Workspace
) -> list[Opinion]:
    """The reader was taught the built-in aspects, so their terms count only in what it says is
    judged. Any other aspect's terms count anywhere in an opinion, and so does its meaning."""
    built_in = list(filter(is_built_in, aspects))
    own = [each for each in aspects if each not in built_in]
    topics = sorted({topic for each in opinions for topic in each.topics} - {GENERAL})
    vectors = vectors_of([*topics, *(each.name for each in own)], workspace) if own else {}

    @cache
    def on_topic(topic: str) -> list[Aspect]:
        named = [each for each in aspects if each.name == topic]
        return (named or [each for each in aspects if is_called(each, topic)]) + [
            each for each in own if vectors[each.name] @ vectors[topic] >= SAME_MEANING
        ]

    @cache
    def on_target(target: str) -> list[Aspect]:
        return [each for each in built_in if is_called(each, target)]

    def by_words(opinion: Opinion) -> list[Aspect]:
        return [
            *(each for topic in opinion.topics if topic != GENERAL for each in on_topic(topic)),
            *(each for target in opinion.targets for each in on_target(target.lower())),
            *(each for each in own if is_mentioned(each, opinion.text)),
        ]

    with workspace.stopwatch.timing("route"):
        found = {each: by_words(each) for each in opinions}
    rest = [each for each in opinions if own and not found[each] and GENERAL not in each.topics]
    said = vectors_of([e.text for e in rest], workspace, [e.review.review_id for e in rest])
    for opinion in rest:
        closeness, closest = max(
            (vectors[e.name] @ said[opinion.text], n) for n, e in enumerate(own)
        )
        found[opinion] = [own[closest]] if closeness >= _ABOUT else []
    return [replace(each, aspects=_names(found[each], each.text)) for each in opinions]


def edited(opinions: Sequence[Opinion], edits: Edits, memory: Memory) -> list[Opinion]:
    def renamed(opinion: Opinion) -> Opinion:
        names = filter(None, (edits.get(name, name) for name in opinion.aspects))
        return replace(opinion, aspects=tuple(dict.fromkeys(names)))

    if not edits:
        return list(opinions)
    return memory.for_each(("edits", *edits.items()), opinions, partial(map, renamed))


def _names(aspects: Sequence[Aspect], text: str) -> tuple[str, ...]:
    ignored = {each for each in aspects if any(phrase in text.lower() for phrase in each.ignore)}
    kept = (each for each in aspects if each not in ignored or is_mentioned(each, text))
    return tuple(dict.fromkeys(each.name for each in kept))
