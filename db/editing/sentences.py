"""Cut a text into its sentences, and put it together again without some."""

import hashlib
from collections.abc import Iterator, Set
from dataclasses import replace

from sentencex import segment

from db.editing.texts import CitedSentence, Text

_TURN = "However, "
"""How the writer opens the first sentence of the other side."""


def split(text: Text) -> list[CitedSentence]:
    """Those that cite nothing too."""

    def uncited(stretch: str) -> Iterator[CitedSentence]:
        found = (each.strip() for each in segment("en", stretch))
        return (CitedSentence(0, each, None, ()) for each in found if each)

    parts: list[CitedSentence] = []
    rest = text.text
    for sentence in text.sentences:
        before, found, after = rest.partition(sentence.text)
        if found:
            parts += [*uncited(before), sentence]
            rest = after
    return _numbered([*parts, *uncited(rest)])


def digest(sentence: str) -> str:
    """The same wherever in a text the sentence stands."""
    return _hash(as_opening(" ".join(sentence.split())))


def evidence(sentence: CitedSentence) -> set[str]:
    """A digest for each opinion that it cites."""
    return {_hash(repr(tuple(span))) for span in sentence.spans}


def is_left_out(sentence: CitedSentence, digests: Set[str]) -> bool:
    """Known by its words or, since a job may reword it, by half of its evidence."""
    cited = evidence(sentence)
    return digest(sentence.text) in digests or 0 < len(cited) <= 2 * len(cited & digests)


def without(text: Text, digests: Set[str]) -> Text | None:
    """The scores go, since they were of the whole. None if no sentence is left."""
    sentences = split(text)
    kept = [each for each in sentences if not is_left_out(each, digests)]
    if kept == sentences:
        return text
    if not kept:
        return None
    if kept[0].position:
        kept[0] = kept[0]._replace(text=as_opening(kept[0].text))
    joined = " ".join(each.text for each in kept)
    return replace(text, text=joined, scores={}, sentences=tuple(_numbered(kept)))


def as_opening(sentence: str) -> str:
    rest = sentence.removeprefix(_TURN)
    return sentence if rest == sentence else rest[:1].upper() + rest[1:]


def _hash(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:16]


def _numbered(sentences: list[CitedSentence]) -> list[CitedSentence]:
    return [each._replace(position=position) for position, each in enumerate(sentences)]
