"""What a group's statements are all about, and so says nothing when it is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from worker.pipeline.aspects.nouns import Nouns
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import digest
from worker.pipeline.read.analysis import Analysis
from worker.pipeline.sampling import sample_texts
from worker.pipeline.values import Vectors
from worker.pipeline.words import PRODUCT_WORDS, VERDICT_WORDS, content_words, singular

_SAMPLE_REVIEWS = 500
_ENOUGH_STATEMENTS = 40
# Later terms tend to name parts, such as "bass", which are worth saying.
_SYNONYMS = 1
_PLAIN = frozenset(map(singular, VERDICT_WORDS | PRODUCT_WORDS)) | {"not", "star", "five"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Subject:
    words: frozenset[str]
    name_direction: "Vectors | None" = None
    """What the product's name adds to an embedding. Left in, it clusters all that name it."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """So that "screen" and "display" are one detail."""

    @classmethod
    def of_product(cls, analyses: Sequence[Analysis]) -> "Subject":
        """From a sample, so that most updates leave it, and other groups' key points, alone."""
        clauses = {each.review.text: each.clauses for each in analyses}
        texts = sample_texts([each.review for each in analyses], _SAMPLE_REVIEWS)
        names = Nouns.of(texts).own_names()
        naming: dict[bool, list[Vectors]] = {True: [], False: []}
        for statement in (clause for text in texts for clause in clauses[text]):
            naming[not names.isdisjoint(content_words(statement.text))].append(statement.embedding)
        if min(map(len, naming.values())) < _ENOUGH_STATEMENTS:
            return cls(words=names)
        direction = np.mean(naming[True], axis=0) - np.mean(naming[False], axis=0)
        return cls(words=names, name_direction=direction / max(np.linalg.norm(direction), 1e-9))

    def knowing(self, aspects: Sequence[Aspect]) -> "Subject":
        pairs = ((term, each.name) for each in aspects for term in each.terms[:_SYNONYMS])
        return replace(self, synonyms={singular(term): singular(name) for term, name in pairs})

    def narrowed_to(self, aspect: Aspect) -> "Subject":
        names = content_words(" ".join((aspect.name, *aspect.terms[:_SYNONYMS])))
        return replace(self, words=self.words | names)

    def digest(self) -> str:
        direction = "" if self.name_direction is None else self.name_direction.tobytes().hex()
        return digest(direction, *sorted(self.words), str(sorted(self.synonyms.items())))

    def details(self, text: str) -> frozenset[str]:
        said = content_words(text) - _PLAIN - self.words
        found = frozenset(self.synonyms.get(word, word) for word in said)
        # A lone figure is a model number or a count of stars.
        return found if not all(map(str.isdigit, found)) else frozenset()
