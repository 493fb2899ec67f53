"""Step 3: ask the reader about each routed aspect, and find the words that hold the opinion."""

import re
from collections.abc import Sequence

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.aspects.terms import Route
from worker.pipeline.models.roles import Answer
from worker.pipeline.read.splitting import trim
from worker.pipeline.values import Span
from worker.pipeline.words import has_verb

_NAMED_MARGIN = -3.0
_REMARK_WORDS = 10
_IN_PASSING = re.compile(
    r"""(?ix)\b(?:i|we|you|he|she|they|my|our|there|has|have|had|with|includes?|included
    |for|because|chose|bought|got|picked|used?|using|runs)\b"""
)

_JOINT = re.compile(r"(?i),\s+(?:(?:and|plus|so)\s+)?|\s+(?:and|&|plus|while)\s+|\s+[-–—]\s+")
_NEW_SUBJECT = re.compile(r"(?i)(?:the|i|it|its|this|my|we|they|you|there|he|she)\b")
_DEPENDENT = re.compile(r"(?i)(?:if|when|unless|as|for|with|because|since|after|once|even)\b")
_DENIAL = re.compile(r"(?i)\b(?:no|not|without|lacks?|wish|if|needs?)\b|n['’]t\b")
_FILLER = re.compile(r"(?i)\b(?:the|an?|its|my|life|quality|size|also|both|too|all|of)\b|\W")


def subject(aspect: Aspect, clause: str, route: Route) -> str:
    """The reviewer's own noun, since the models do not know that a screen is a display."""
    mention = " ".join(route.mention.of(clause).lower().split()) if route.mention else ""
    return mention if mention and not route.is_cue else aspect.name


def is_answered(route: Route, answer: Answer) -> bool:
    return answer.margin >= (_NAMED_MARGIN if route.mention else 0)


def is_remark(text: str) -> bool:
    """Short, and about the thing itself: "big screen", but not "I chose it for the screen"."""
    return len(text.split()) <= _REMARK_WORDS and not _IN_PASSING.search(text)


def settled_span(clause: str, route: Route, routes: Sequence[Route]) -> Span | None:
    """The opinion's span, if it is the same wherever the reader points."""
    if route.mention is None:
        return None
    whole = Span(0, len(clause))
    spans = {opinion_span(clause, route, answer, routes) for answer in {whole, *_pieces(clause)}}
    return spans.pop() if len(spans) == 1 else None


def opinion_span(clause: str, route: Route, answer: Span, routes: Sequence[Route]) -> Span:
    """The part of the clause that joins the mention to the answer, and still reads whole.

    "Great screen, awful battery" comes apart; "the screen and speakers are great" does not.
    """
    if route.mention is None:
        return Span(0, len(clause))
    pieces = _pieces(clause)
    mentions = [each.mention for each in routes if each.mention]
    others = [mention for mention in mentions if mention != route.mention]

    def is_bare(index: int) -> bool:
        rest = list(pieces[index].of(clause))
        for mention in filter(pieces[index].overlaps, mentions):
            start, end = mention.shifted(-pieces[index].start)
            rest[max(start, 0) : end] = " " * len(rest[max(start, 0) : end])
        return not _FILLER.sub("", "".join(rest))

    def stands_alone(index: int) -> bool:
        names_another = any(map(pieces[index].overlaps, others))
        # "It takes clear, colourful photos" goes on, where "great screen, awful battery" does not.
        goes_on = (
            index > 0
            and has_verb(pieces[index - 1].of(clause))
            and not has_verb(pieces[index].of(clause).partition(" ")[2])
        )
        starts_anew = (names_another and not goes_on) or _NEW_SUBJECT.match(
            clause, pieces[index].start
        )
        return bool(starts_anew) and not is_bare(index)

    own = [index for index, piece in enumerate(pieces) if piece.overlaps(route.mention)]
    if not own:
        return Span(0, len(clause))
    first, last = own[0], own[-1]
    for index, piece in enumerate(pieces):
        is_anothers = stands_alone(index) or any(map(piece.overlaps, others))
        if piece.overlaps(answer) and (is_bare(own[0]) or not is_anothers):
            first, last = min(first, index), max(last, index)
    if first == last and is_bare(first):
        first, last = 0, len(pieces) - 1
    # "No ports, camera or keyboard": a denial reaches over the items of a list.
    if (
        first
        and _DENIAL.search(clause, 0, pieces[first].start)
        and not _reads_whole(clause, pieces[first])
    ):
        first = 0
    # "The keyboard and speakers are excellent": the second subject has no article of its own.
    while first and is_bare(first - 1):
        first -= 1
    if _DEPENDENT.match(clause, pieces[first].start):
        first, last = (first, len(pieces) - 1) if first == 0 else (first - 1, last)
    while last + 1 < len(pieces) and not stands_alone(last + 1):
        last += 1
    return trim(clause, Span(pieces[first].start, pieces[last].end))


def _reads_whole(clause: str, piece: Span) -> bool:
    return bool(_NEW_SUBJECT.match(clause, piece.start)) or " or " not in piece.of(clause)


def _pieces(clause: str) -> list[Span]:
    edges = [0, *(edge for joint in _JOINT.finditer(clause) for edge in joint.span()), len(clause)]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
