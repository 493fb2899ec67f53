"""Cut a review into sentences, and those into clauses that make one claim each."""

import re
from collections.abc import Iterable, Iterator

from sentencex import get_sentence_boundaries

from worker.pipeline.values import Span
from worker.pipeline.words import EMOJI

MAX_CLAUSE_CHARS = 250
"""Short enough for every model's window, so that no text is ever cut off."""

# Boundaries that reviews have and edited prose does not.
_BREAK = re.compile(
    rf"""
      \n[ \t]*\n                                       # a blank line
    | \n(?=[ \t]*(?:[-*+•·>–—]|\d{{1,2}}[.)]\s))       # a list item
    | (?<=[.!?:])[ \t]*\n
    | (?<=[!?])\s | (?<=\b(?i:me|in|it|on|no|so|os|us|ok|is)\.)\s(?!\d)  # not abbreviations here
    | (?:[~*=_#|•·][ ]?){{2,}} | [•|] | -{{2,}}        # decoration
    | [{EMOJI}]+
    | (?:\.[ ]?){{2,}} | …
    | (?<=[a-z]{{2}}[.!?])(?=[A-Z][a-z]|I\s)           # no space after a full stop
    | (?<=[a-z]{{3}}[.!?])(?=[A-Za-z]{{2,}}\s)(?!(?i:com|net|org|gov|edu|exe|pdf|jpg)\b)
    | (?<=\b(?i:it|me)[.!?])(?=[A-Za-z]+\s)(?!(?i:com|net|org)\b)
    | \b(?i:pros?|cons?|update|edit)[ ]?:
    """,
    re.VERBOSE,
)
# A line ends a sentence when the next starts with a capital, unless it stops in mid-phrase.
_LINE = re.compile(r"\b(\w{0,12})[ \t]{0,8}(\n)[ \t]*(?=[A-Z])")
_UNFINISHED = re.compile(
    r"(?i)a|an|the|and|or|but|of|to|in|on|for|with|my|is|are|was|not|than|that|very|so|no"
)
_CONTRAST = re.compile(
    r"""(?ix)
      ;\s
    | (?<!nothing\s)(?<!anything\s)(?<!everything\s)(?<!\ball\s)(?<!help\s)
      \bbut\b(?!\s+also\b)
    | \b(?:however|whereas)\b
    | (?<=\s)(?:even\s+)?(?:although|though)\b(?=\s+\w)
    | ,\s*(?:yet|except(?:\s+that)?)\b
    """
)
_CONCESSION = re.compile(r"(?i)(?:even\s+)?(?:although|though|while)\s+(?=[^,]{8,},)")
_PAUSE = re.compile(r"(?i),\s|\s[-–—]\s|\b(?:and|because|so)\s")
_WORDS = re.compile(
    rf"\S(?:.{{0,{MAX_CLAUSE_CHARS - 2}}}\S)?(?!\S)|\S{{1,{MAX_CLAUSE_CHARS}}}", re.S
)
_OPENING = re.compile(r"(?:\d{1,2}[.)]\s|[^\w$€£\"“(]|_)*")
_CLOSING = frozenset('%"”)')
_LETTER = re.compile(r"[^\W\d_]")


def split_clauses(text: str) -> list[Span]:
    """Every stretch of the text that has words, in order, without edge punctuation."""
    clauses: list[Span] = []
    for sentence in _sentences(text):
        for part in _cut(text, sentence, _CONTRAST):
            for clause in _without_concession(text, trim(text, part)):
                clauses.extend(trim(text, piece) for piece in _shortened(text, clause))
    return [span for span in clauses if _LETTER.search(text, *span)]


def trim(text: str, span: Span) -> Span:
    """Drop bullets and punctuation from both ends."""
    opening = _OPENING.match(text, *span)
    start, end = opening.end() if opening else span.start, span.end
    while end > start and not (text[end - 1].isalnum() or text[end - 1] in _CLOSING):
        end -= 1
    return Span(start, end)


def _sentences(text: str) -> Iterator[Span]:
    for block in _cut(text, Span(0, len(text)), _BREAK):
        ends = _LINE.finditer(text, *block)
        breaks = (Span(*match.span(2)) for match in ends if not _UNFINISHED.fullmatch(match[1]))
        for line in _between(block, breaks):
            for found in get_sentence_boundaries("en", line.of(text)):
                yield Span(found["start_index"], found["end_index"]).shifted(line.start)


def _without_concession(text: str, span: Span) -> list[Span]:
    """Split "although A, B", which makes two claims."""
    opening = _CONCESSION.match(text, *span)
    if not opening:
        return [span]
    comma = text.index(",", opening.end())
    return [Span(opening.end(), comma), Span(comma + 1, span.end)]


def _shortened(text: str, span: Span) -> Iterator[Span]:
    if span.end - span.start <= MAX_CLAUSE_CHARS:
        yield span
        return
    for piece in _cut(text, span, _PAUSE):
        yield from (Span(*match.span()) for match in _WORDS.finditer(text, *piece))


def _cut(text: str, span: Span, separator: re.Pattern[str]) -> Iterator[Span]:
    return _between(span, (Span(*match.span()) for match in separator.finditer(text, *span)))


def _between(span: Span, gaps: Iterable[Span]) -> Iterator[Span]:
    start = span.start
    for gap in gaps:
        if gap.start > start:
            yield Span(start, gap.start)
        start = gap.end
    if span.end > start:
        yield Span(start, span.end)
