"""Give each opinion its aspects: by the topic that the reader saw in it, by terms, by meaning."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from worker.pipeline.aspects.sets import Aspect, is_built_in
from worker.pipeline.aspects.terms import SAME_MEANING, is_called, is_mentioned, meanings
from worker.pipeline.cache import Workspace
from worker.pipeline.values import GENERAL, Opinion

_ABOUT = 0.55
"""An opinion with no other aspect is about one whose name is this close to it."""


def assign(
    opinions: Sequence[Opinion], aspects: Sequence[Aspect], workspace: Workspace
) -> list[Opinion]:
    """The reader was taught the built-in aspects, so their terms count only in what it says is
    judged. Any other aspect's terms count anywhere in an opinion, and so does its meaning."""
    built_in = list(filter(is_built_in, aspects))
    own = [each for each in aspects if each not in built_in]
    topics = sorted({topic for each in opinions for topic in each.topics} - {GENERAL})
    vectors = meanings([*topics, *(each.name for each in own)], workspace) if own else {}

    @cache
    def on_topic(topic: str) -> list[Aspect]:
        named = [each for each in aspects if each.name == topic]
        return (named or [each for each in aspects if is_called(each, topic)]) + [
            each for each in own if vectors[each.name] @ vectors[topic] >= SAME_MEANING
        ]

    @cache
    def on_target(target: str) -> list[Aspect]:
        return [each for each in built_in if is_called(each, target)]

    def names(opinion: Opinion) -> tuple[str, ...]:
        found = [
            *(each for topic in opinion.topics if topic != GENERAL for each in on_topic(topic)),
            *(each for target in opinion.targets for each in on_target(target.lower())),
            *(each for each in own if is_mentioned(each, opinion.text)),
        ]
        if own and not found:
            closest = max(own, key=lambda each: vectors[each.name] @ opinion.embedding)
            found = [closest] if vectors[closest.name] @ opinion.embedding >= _ABOUT else []
        ignored = {e for e in found if any(phrase in opinion.text.lower() for phrase in e.ignore)}
        kept = (e for e in found if e not in ignored or is_mentioned(e, opinion.text))
        return tuple(dict.fromkeys(each.name for each in kept))

    with workspace.stopwatch.timing("route"):
        return [replace(each, aspects=names(each)) for each in opinions]
