"""The models read English, so other reviews count only toward ratings."""

import py3langid

from worker.pipeline.read.wording import weights
from worker.pipeline.words import words

_KNOWN_SHARE = 0.7


def is_english(text: str) -> bool:
    """A language detector alone guesses wildly on "Works fine", so familiar words come first."""
    found = [word for word in words(text) if not word.isdigit()]
    known = weights()
    if sum(word in known for word in found) > _KNOWN_SHARE * len(found):
        return True
    return bool(found) and py3langid.classify(" ".join(found))[0] == "en"
