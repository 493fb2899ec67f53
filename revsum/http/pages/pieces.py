"""Cut text into pieces for a template to wrap, so that no markup is ever built from it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from revsum import AlertReview, Opinion, StoredReview, Summary

_CONTEXT = 220
_OPENING = 700
_LEAST_FOLDED = 120


class Sentence(NamedTuple):
    text: str
    position: int | None
    """None for words that cite no review."""
    review_count: int | None = None


class Located(Protocol):
    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...


class Piece(NamedTuple):
    text: str
    is_marked: bool = False


class Card(NamedTuple):
    """A review, as `reading.card` shows it."""

    review: AlertReview | Opinion | StoredReview
    whole: list[Piece]
    excerpt: list[Piece]
    polarities: Sequence[str] = ()


def card(
    review: AlertReview | Opinion | StoredReview, text: str, places: Iterable[Located]
) -> Card:
    whole = marked(text, places)
    return Card(review, whole, excerpt(whole))


def sentences(summary: Summary) -> Iterator[Sentence]:
    rest = summary.text or ""
    for position, cited in {each.position: each for each in summary.citations}.items():
        before, found, after = rest.partition(cited.sentence)
        if found:
            yield from (Sentence(before, None), Sentence(found, position, cited.review_count))
            rest = after
    yield Sentence(rest, None)


def marked(text: str, places: Iterable[Located]) -> list[Piece]:
    """Plain and marked pieces in turn, plain at both ends. Spans that overlap become one."""
    spans: list[list[int]] = []
    for start, end in sorted((each.start_char, each.end_char) for each in places):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        else:
            spans.append([start, end])
    cuts = [0, *(cut for span in spans for cut in span), len(text)]
    return [Piece(text[cuts[i] : cuts[i + 1]], i % 2 == 1) for i in range(len(cuts) - 1)]


def excerpt(pieces: list[Piece]) -> list[Piece]:
    """Shorten long stretches between marks, so that a long review does not bury them.

    With no marks, its opening is kept.
    """
    if len(pieces) == 1:
        text = pieces[0].text
        is_long = len(text) >= _OPENING + _LEAST_FOLDED
        return [Piece(f"{text[:_OPENING].rsplit(' ', 1)[0]} …")] if is_long else pieces
    short = []
    for index, (text, is_marked) in enumerate(pieces):
        head = "" if index == 0 else text[:_CONTEXT].rsplit(" ", 1)[0]
        tail = "" if index == len(pieces) - 1 else text[-_CONTEXT:].split(" ", 1)[-1]
        if is_marked or len(text) - len(head) - len(tail) < _LEAST_FOLDED:
            short.append(Piece(text, is_marked))
        else:
            short.append(Piece(f"{head}{head and ' '}…{tail and ' '}{tail}"))
    return short
