"""Text as Copycat's lower-case tokens, and back."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

GROUP_REVIEWS = 8
FEWEST_TOKENS, MOST_TOKENS = 20, 70
SENTENCE_ENDS = frozenset(".!?")

_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['-]\w+)*|([^\w\s])\1*")
_NO_SPACE_BEFORE = frozenset(".,!?;:)%/")
_NO_SPACE_AFTER = frozenset("($/")


def tokenise(text: str) -> list[str]:
    return [token.lower() for token in _cased(text)]


def detokenise(tokens: Sequence[str], sources: Iterable[str]) -> str:
    """Each word is spelt as `sources` most often spell it within a sentence."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter, i=Counter(["I"]))
    for source in sources:
        cased = _cased(source)
        for before, token in zip([".", *cased], cased, strict=False):
            if before not in SENTENCE_ENDS and not source.isupper():
                spellings[token.lower()][token] += 1
    text = ""
    for before, token in zip([".", *tokens], tokens, strict=False):
        word = max(spellings[token], key=spellings[token].__getitem__, default=token)
        if (before in SENTENCE_ENDS and word.islower()) or word.partition("'")[0] == "i":
            word = word[0].upper() + word[1:]
        text += word if token in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER else f" {word}"
    return text.strip()


def _cased(text: str) -> list[str]:
    """A run of one symbol, such as "!!!", is one token."""
    return [found[1] or found[0] for found in _TOKEN.finditer(text.replace("’", "'"))]
