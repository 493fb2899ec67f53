"""What a group's opinions are all about, and so says nothing when it is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import digest
from worker.pipeline.models.opinions.card import GENERAL
from worker.pipeline.values import Opinion
from worker.pipeline.words import VERDICT_WORDS, content_words, singular

# Later terms tend to name parts, such as "bass", which are worth saying.
_SYNONYMS = 1
_PLAIN = frozenset(map(singular, VERDICT_WORDS)) | {"not"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Subject:
    words: frozenset[str] = frozenset()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """So that "screen" and "display" are one detail."""

    @classmethod
    def of_product(cls, aspects: Sequence[Aspect]) -> "Subject":
        pairs = ((term, each.name) for each in aspects for term in each.terms[:_SYNONYMS])
        return cls(synonyms={singular(term): singular(name) for term, name in pairs})

    def narrowed_to(self, aspect: Aspect) -> "Subject":
        names = content_words(" ".join((aspect.name, *aspect.terms[:_SYNONYMS])))
        return replace(self, words=self.words | names)

    def digest(self) -> str:
        return digest(*sorted(self.words), str(sorted(self.synonyms.items())))

    def details(self, opinion: Opinion) -> frozenset[str]:
        if opinion.topics == (GENERAL,):
            return frozenset()
        said = content_words(opinion.text) - _PLAIN - self.words
        return frozenset(self.synonyms.get(word, word) for word in said)
