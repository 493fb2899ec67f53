"""Find what reviewers talk about from the frames they put around it: "the X is", "great X"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from worker.pipeline.aspects.sets import built_in_aspects
from worker.pipeline.words import EMPTY_NOUNS, NEGATIONS, VERDICT_WORDS, content_words, singular

_NOT_NOUNS = (
    ENGLISH_STOP_WORDS
    | NEGATIONS
    | VERDICT_WORDS
    | frozenset(
        """new old little big small large long short high low right left overall actual original
        previous main entire real free extra just really does did doing got getting using having
        works worked looks feels seems came comes makes went goes said like wanted needed bought
        purchased ordered received thought expected gets runs tried looking looked black white
        blue red green pink gray grey orange purple navy yellow second biggest able especially
        dark actually easy simple different quick fast
        plus guy particular cute unique online isn wasn doesn""".split()
    )
)
_NOUN = r"([a-z]{3,25}(?: [a-z]{3,25})??)"
_JUDGED = re.compile(
    rf"\b(?:the|its) {_NOUN} (?:is|are|was|were|isn|aren|feels?|looks?|seems?|works?|lasts?)\b"
)
_DESCRIBED = re.compile(
    r"""(?x)\b(?:
        (?:great|good|excellent|nice|amazing|awesome|beautiful|lovely|fantastic|superb|decent
          |poor|bad|terrible|horrible|awful|weak|cheap|flimsy|better|best)
      | (?:loves?|loved|like|liked|hate|dislike|(?:problems?|issues?|happy|pleased)\ with)\ the
    )\ ([a-z]{3,25}(?:\ [a-z]{3,25})?)\b"""
)
_MENTIONED = re.compile(r"\b(?:the|its) ([a-z]{3,25})\b")
_OWNED = re.compile(r"\b(?:this (?:little |new )?([a-z]{2,}(?:[a-rt-z]|ss))|these ([a-z]{2,}s))\b")
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][a-z]{2,}\b")
_NEVER_NAMES = frozenset("price size speed style brand color colour quality range level".split())
_ATTRIBUTES = frozenset("quality life size level system setting feature function option".split())
_OWN_NAME_SHARE = 0.22
_PROPER_NAME_SHARE = 0.04


@dataclass(slots=True)
class Nouns:
    """How many reviews use each noun in each way. Nouns are singular."""

    judged: Counter[str] = field(default_factory=Counter)
    mentioned: Counter[str] = field(default_factory=Counter)
    owned: Counter[str] = field(default_factory=Counter)
    capitalised: Counter[str] = field(default_factory=Counter)
    used: Counter[str] = field(default_factory=Counter)
    reviews: int = 0
    spellings: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Nouns":
        nouns = cls()
        for text in texts:
            nouns.reviews += 1
            nouns.capitalised.update(
                {singular(word.lower()) for word in _CAPITALISED.findall(text)}
            )
            nouns.used.update(content_words(text))
            text = " ".join(text.lower().split())
            phrases = _JUDGED.findall(text) + _DESCRIBED.findall(text)
            heads = {head for phrase in phrases if (head := _head(phrase))}
            for head in heads:
                nouns.spellings[singular(head)][head] += 1
            nouns.judged.update({singular(head) for head in heads})
            nouns.mentioned.update({singular(word) for word in _MENTIONED.findall(text)})
            nouns.owned.update({singular(one or many) for one, many in _OWNED.findall(text)})
        return nouns

    def own_names(self) -> frozenset[str]:
        """People say "this dress" of the product, and "the zip" of its parts."""
        owned = {
            noun: count
            for noun, count in self.owned.items()
            if _is_noun(noun) and noun not in _NEVER_NAMES
        }
        most = max(owned.values(), default=0)
        return self._proper_names() | frozenset(
            noun
            for noun, count in owned.items()
            if count >= max(most / 15, min(most, 2))
            and (count == most > 2 or count >= _OWN_NAME_SHARE * (count + self.mentioned[noun]))
        )

    def _proper_names(self) -> frozenset[str]:
        """One that many reviews use is the brand or the model."""
        return frozenset(
            noun
            for noun, count in self.capitalised.items()
            if count >= max(3, _PROPER_NAME_SHARE * self.reviews, self.used[noun] / 3)
            and _is_noun(noun)
            and noun not in _known_phrases()
        )

    def spelling(self, noun: str) -> str:
        return min(self.spellings[noun].items(), key=lambda pair: (-pair[1], pair[0]))[0]


def _head(phrase: str) -> str | None:
    """The noun that a phrase is about: "door" in "door handle" is not, "picture quality" is."""
    first, _, second = phrase.partition(" ")
    if second and singular(phrase) in _known_phrases():
        return phrase
    if not _is_noun(second):
        # "the only problem", "great for kids"
        is_plain = second in _NOT_NOUNS or not second or singular(second) in _ATTRIBUTES
        return first if is_plain and _is_noun(first) else None
    if singular(second) in _ATTRIBUTES and _is_noun(first):
        return first
    return second if _is_noun(first) or first not in ENGLISH_STOP_WORDS else None


@cache
def _known_phrases() -> frozenset[str]:
    aspects = built_in_aspects().values()
    return frozenset(singular(term) for each in aspects for term in (each.name, *each.terms))


def _is_noun(word: str) -> bool:
    is_empty = word in _NOT_NOUNS or word in EMPTY_NOUNS or singular(word) in EMPTY_NOUNS
    return bool(word) and not is_empty and not re.search(r"[^e]ed$|[^bpi]ly$|[^u]iest$", word)
