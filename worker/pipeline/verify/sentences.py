"""Step 7: a sentence is published only with reviews that support it, which it cites."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sentencex import segment

from worker.pipeline.cache import Workspace
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Sentence
from worker.pipeline.verify.entailment import Source, find_support
from worker.pipeline.words import content_words, is_negated, words
from worker.pipeline.write.prompting import EXAMPLE_WORDS

MAX_CITATIONS = 5
"""For each key point that a sentence rests on."""
_MEMBERS_CHECKED = 50
_WHOLE_SENTENCE = re.compile(r"(?:[A-Z0-9]|[a-z][A-Z])[^*#]*\s\S*\w[\"”)]?[.!][\"”)]?")
_MIN_WORDS = 4


@dataclass(frozen=True, kw_only=True, slots=True)
class Checked:
    """One sentence of a draft. If it was rejected, it has neither points nor a sentence."""

    points: tuple[KeyPoint, ...] = ()
    sentence: Sentence | None = None


def quotation(point: KeyPoint) -> Sentence:
    return Sentence(text=point.text, evidence=_witnesses(point), generated=False)


def verify(
    drafts: Sequence[str],
    evidence: Sequence[Sequence[KeyPoint]],
    safety: Safety,
    workspace: Workspace,
) -> list[list[Checked]]:
    """Check each draft's sentences against the key points that it was written from."""
    sentences = [_sentences(draft) for draft in drafts]
    cases = [
        (text, [_source(point) for point in points])
        for texts, points in zip(sentences, evidence, strict=True)
        for text in texts
    ]
    support = iter(find_support(cases, workspace))

    def check(text: str, offered: Sequence[KeyPoint], sources: Sequence[Source]) -> Checked:
        points = tuple(point for point in offered if _source(point) in sources)
        if len(points) == 1 and words(points[0].text) == words(text):
            text = points[0].text
        elif not points or _is_garbled(text, offered) or safety.forbidden_spans(text):
            return Checked()
        cited = tuple(dict.fromkeys(each for point in points for each in _witnesses(point)))
        return Checked(points=points, sentence=Sentence(text=text, evidence=cited, generated=True))

    return [
        [check(text, points, next(support)) for text in texts]
        for texts, points in zip(sentences, evidence, strict=True)
    ]


def _is_garbled(text: str, offered: Sequence[KeyPoint]) -> bool:
    """It is too short, says the same four words twice, or borrows from the prompt's example."""
    borrowed = content_words(text) & EXAMPLE_WORDS
    if borrowed.difference(*(content_words(point.text) for point in offered)):
        return True
    said = words(text)
    runs = [tuple(said[start : start + _MIN_WORDS]) for start in range(len(said) - _MIN_WORDS + 1)]
    return not runs or len(set(runs)) < len(runs)


def _source(point: KeyPoint) -> Source:
    return Source(text=point.text, polarity=point.polarity, review_id=point.quoted.review.review_id)


def _sentences(draft: str) -> list[str]:
    """A draft that reached its length limit ends in a fragment, which is left out."""
    found = (" ".join(each.split()) for line in draft.splitlines() for each in segment("en", line))
    return [each for each in found if _WHOLE_SENTENCE.fullmatch(each)]


def _witnesses(point: KeyPoint) -> tuple[Opinion, ...]:
    """The quoted review, and others that use all its telling words. Closeness is not support."""
    said = content_words(point.text)
    others = (
        member
        for member in point.members[1:_MEMBERS_CHECKED]
        if said
        and member.clarity
        and is_negated(member.text) == is_negated(point.text)
        and said <= content_words(member.text)
    )
    return (point.quoted, *others)[:MAX_CITATIONS]
