"""What reviewers call the product, so that the writer can call it "it"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.memory import Memory
from worker.pipeline.tally import Counts, tallied
from worker.pipeline.values import GENERAL, Opinion
from worker.pipeline.words import words

_PLURAL, _SINGULAR = ("they", "them", "these"), ("it", "this")
_LEAST_VERDICTS, _VERDICT_SHARE = 3, 1 / 4
_MOST_NAMES = 5


@dataclass(frozen=True, kw_only=True, slots=True)
class Naming:
    names: Sequence[str]
    is_plural: bool
    """Reviewers call it "they", as one does jeans, more often than "it"."""

    def unnamed(self, opinion: Opinion) -> str:
        """Or else "great microwave" may come out as "it is good for microwave use"."""
        text, word = opinion.text, "products" if self.is_plural else "product"
        targets = [each.lower() for each in opinion.targets if each.lower() in self.names]
        # The commonest name is the product wherever it stands.
        for name in (*targets, *self.names[:1]):
            text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", word, text)
        return text


class _Mentions:
    def __init__(self) -> None:
        self.judged, self.verdicts, self.plural_leaning = Counts(), Counts(), 0

    def count(self, opinion: Opinion, by: int) -> None:
        for target in map(str.lower, opinion.targets):
            self.judged.add(target, by)
            if GENERAL in opinion.topics:
                self.verdicts.add(target, by)
        leaning = sum((word in _PLURAL) - (word in _SINGULAR) for word in words(opinion.text))
        self.plural_leaning += by * leaning


def naming_of(opinions: Sequence[Opinion], memory: Memory | None = None) -> Naming:
    """A name is a target that often gets a bare verdict."""
    mentions = tallied(_Mentions, opinions, memory or Memory())
    judged, verdicts = mentions.judged, mentions.verdicts
    return Naming(
        names=[
            name
            for name in verdicts.commonest()[:_MOST_NAMES]
            if verdicts[name] >= max(_LEAST_VERDICTS, _VERDICT_SHARE * judged[name])
            and name not in (*_PLURAL, *_SINGULAR)
        ],
        is_plural=mentions.plural_leaning > 0,
    )
