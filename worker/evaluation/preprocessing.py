"""The paper's optional preprocessing, which the `paper` profile leaves out."""

from collections.abc import Container

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from worker.pipeline.words import singular, words

_CONTRACTIONS = frozenset(
    """im ive id ill youre youve youll youd hes shes theyre theyve weve thats theres dont doesnt
    didnt isnt wasnt arent werent wont wouldnt couldnt shouldnt havent hasnt hadnt""".split()
)
_STOP_WORDS = ENGLISH_STOP_WORDS | _CONTRACTIONS | {"does", "did", "doing", "having", "just"}


def preprocess(text: str, kept: Container[str] = ()) -> str:
    """Without stop words, symbols and numbers, and with plurals made singular."""
    return " ".join(
        singular(word)
        for word in words(text)
        if word.isalpha() and (word in kept or word not in _STOP_WORDS)
    )
