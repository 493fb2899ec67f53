"""The sentences that may answer a question, with no pass of a model over all of them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from worker.pipeline.models.roles import Models
from worker.pipeline.paper.splitting import split_clauses
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review, Span
from worker.pipeline.words import FUNCTION_WORDS, words

_REVIEWS = 400
_SENTENCES = 200
_VOCABULARY = 2500
_RELATED = 0.55
"""The cosine from which one word begins to stand for another."""
_GRAMMAR = FUNCTION_WORDS | {"how", "what", "when", "where", "which", "who", "why", "should"}
_SENTENCE_CHARS = 320
_SENTENCE_END = re.compile(r"[^\w\s,;()\"'’”–—-]|\n")
_OPENER = re.compile(r"[^\W\d_][\w, ]*\Z")
_STOPS = re.compile(r"[.!?]*")
# BM25's usual constants.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75

Term = Mapping[str, float]
"""The words that stand for one word of the question, each with how well, up to 1."""


@dataclass(frozen=True, slots=True)
class Passage:
    review: Review
    span: Span
    subject: float
    """How well it has the question's rarest word, which is most often its subject. Up to 1."""

    @property
    def text(self) -> str:
        return self.span.of(self.review.text)


def retrieve(
    question: str, reviews: Sequence[Review], safety: Safety, models: Models
) -> list[Passage]:
    """The best reviews by their words, then the best of those reviews' quotable sentences."""
    said = [_distinct_words(review.text) for review in reviews]
    spread = Counter(word for its in said for word in its)
    terms = _terms(question, spread, models)
    if not terms:
        return []
    in_reviews = _matches(terms, said)
    found_in = in_reviews.sum(axis=0)
    rarity = np.log(1 + (len(reviews) - found_in + 0.5) / (found_in + 0.5))
    distinct: dict[str, tuple[Review, Span]] = {}
    for index in _best(in_reviews @ rarity, said, _REVIEWS):
        review = reviews[index]
        spans = list(sentences(review.text))
        for span, is_quotable in zip(spans, safety.quotable(review, spans), strict=True):
            if is_quotable:
                distinct.setdefault(span.of(review.text).lower(), (review, span))
    places, said = list(distinct.values()), list(map(_distinct_words, distinct))
    matches = _matches(terms, said)
    return [
        Passage(*places[index], subject=float(matches[index, rarity.argmax()]))
        for index in _best(matches @ rarity, said, _SENTENCES)
    ]


def sentences(text: str) -> Iterator[Span]:
    """With their closing marks. One that runs on is cut between its clauses."""
    whole: list[Span] = []
    for clause in split_clauses(text):
        gap = Span(whole[-1].end if whole else 0, clause.start)
        fits = whole and clause.end - whole[-1].start <= _SENTENCE_CHARS
        if fits and not _SENTENCE_END.search(text, *gap):
            whole[-1] = Span(whole[-1].start, clause.end)
        else:
            # A clause lacks its "although" or "but".
            opener = _OPENER.search(text, *gap)
            whole.append(Span(opener.start(), clause.end) if opener else clause)
    for start, end in whole:
        stops = _STOPS.match(text, end)
        yield Span(start, stops.end() if stops else end)


def _distinct_words(text: str) -> list[str]:
    return list(dict.fromkeys(map(sys.intern, words(text))))


def _terms(question: str, spread: Counter[str], models: Models) -> list[Term]:
    """Embedding the reviews' vocabulary costs far less than embedding their sentences."""
    asked = [word for word in dict.fromkeys(words(question)) if word not in _GRAMMAR]
    if not asked:
        return []
    common = {word for word, _ in spread.most_common(_VOCABULARY)}
    # Other forms of a rare word are rare too.
    stems = tuple(word[:4] for word in asked)
    known = [word for word in spread if word in common or word.startswith(stems)]
    vectors = models.embed([*asked, *known])
    likeness = (vectors[: len(asked)] @ vectors[len(asked) :].T - _RELATED) / (1 - _RELATED)
    return [{known[i]: float(row[i]) for i in np.flatnonzero(row > 0)} for row in likeness]


def _matches(terms: Sequence[Term], texts: Sequence[Sequence[str]]) -> np.ndarray:
    """How well each text has each term."""
    rows = [
        [max(map(term.__getitem__, term.keys() & its), default=0) for term in terms]
        for its in texts
    ]
    return np.array(rows, float).reshape(len(texts), len(terms))


def _best(scores: np.ndarray, texts: Sequence[Sequence[str]], count: int) -> list[int]:
    lengths = np.array([len(each) + 1 for each in texts])
    relative = lengths * len(texts) / max(lengths.sum(), 1)
    damped = scores / (1 + _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative))
    return list(np.argsort(-damped, kind="stable")[:count])
