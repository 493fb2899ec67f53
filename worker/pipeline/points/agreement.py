"""How much of a quote's wording other reviewers share.

Among a handful of reviews nearly every point is made once, so counts cannot rank them. Words and
pairs of words that recur across reviews still can.
"""

from collections import Counter, defaultdict
from itertools import pairwise

from worker.pipeline.sampling import sample_order
from worker.pipeline.values import OVERALL, Group, Opinion
from worker.pipeline.words import FIRST_PERSON, singular, words

Phrases = Counter[str]

_SAMPLE_REVIEWS = 60
_REPEATS = 4
_PAIR_WEIGHT = 1.5
_SENTENCE_COST = 5
"""In words. Without it, "It is" would be the best quote."""


def phrases(text: str) -> Phrases:
    found = [singular(word) for word in words(text)]
    pairs = (" ".join(pair) for pair in pairwise(found) if FIRST_PERSON.isdisjoint(pair))
    return Counter([*(word for word in found if word not in FIRST_PERSON), *pairs])


class Agreement:
    def __init__(self, group: Group) -> None:
        if group.aspect == OVERALL:
            said = {review.text: [review.text] for review in group.reviews if review.text}
        else:
            said = defaultdict(list)
            for opinion in group.opinions:
                if opinion.text not in said[opinion.review.text]:
                    said[opinion.review.text].append(opinion.text)
        sample = sorted(said, key=sample_order)[:_SAMPLE_REVIEWS]
        self._reviews = {text: phrases(" ".join(said[text])) for text in sample}
        self._using = Counter(
            (phrase, turn)
            for its in self._reviews.values()
            for phrase, count in its.items()
            for turn in range(min(count, _REPEATS))
        )

    def of(self, opinion: Opinion, wording: Phrases, already: Phrases | None = None) -> float:
        """Per word, the share of other reviews that use its phrases, bar those `already` said."""
        own, shared = self._reviews.get(opinion.review.text) or Phrases(), 0.0
        for phrase, count in wording.items():
            first = already.get(phrase, 0) if already else 0
            for turn in range(first, min(first + count, _REPEATS)):
                others = self._using.get((phrase, turn), 0) - (own.get(phrase, 0) > turn)
                shared += others * (_PAIR_WEIGHT if " " in phrase else 1)
        length = len(opinion.text.split()) + _SENTENCE_COST
        return (shared + 0.5) / len(self._reviews) / length
