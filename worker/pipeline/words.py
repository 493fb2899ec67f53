"""English words, for comparing texts."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]+|\d+")
_APOSTROPHE = re.compile(r"(?: ['’´`] |['’´`])(?=[a-z])")

EMOJI = r"\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d"
"""The inside of a character class."""
NEGATIONS = frozenset(
    """not no never nothing none nor neither without hardly barely cannot cant dont doesnt
    didnt isnt wasnt wont arent werent couldnt wouldnt shouldnt havent hasnt hadnt aint""".split()
)
FUNCTION_WORDS = frozenset(
    """a an the this that these those it its i im ive me my we our us you your they their them
    he she his her is are was were be been being am has have had do does did will would can
    could and or so also of to in on at for with as by from about there here very really
    quite just s all one thing far much too well""".split()
)


def words(text: str) -> list[str]:
    """Lower case, with contractions closed up: "don't" and "dont" are one word."""
    return _WORD.findall(_APOSTROPHE.sub("", text.lower()))


@lru_cache(maxsize=1 << 16)
def content_words(text: str) -> frozenset[str]:
    """Without grammar words and plural endings, and with every negation as "not"."""
    return frozenset(
        "not" if word in NEGATIONS else singular(word)
        for word in words(text)
        if word not in FUNCTION_WORDS
    )


def singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us", "is", "lens", "news")):
        return word
    if (
        word.endswith("ies")
        and len(word) > 4
        and not word.endswith(("vies", "okies", "odies", "thies"))
    ):
        return f"{word[:-3]}y"
    return (
        word[:-2]
        if word.endswith(("sses", "xes", "ches", "shes", "lenses"))
        else word.removesuffix("s")
    )
