"""What prose and quotes have in common: citations, and the length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Polarity, Sentence
from worker.pipeline.write.plan import Plan
from worker.pipeline.write.ranking import Item
from worker.pipeline.write.themes import Theme

MAX_CITATIONS = 5
"""For each key point that a sentence rests on. They are a sample of its members."""

Wording = Callable[[Sequence[Item], Plan], list[Sentence]]


def fitted(
    plan: Plan, wording: Wording, max_words: int, safety: Safety
) -> tuple[list[Item], list[Sentence]]:
    """Take each item in turn, if the text then still fits and may be published."""
    chosen: list[Item] = []
    sentences: list[Sentence] = []
    for item in plan.items:
        for form in dict.fromkeys((item, item.shortened())):
            longer = wording([*chosen, form], plan)
            text = " ".join(each.text for each in longer)
            if len(text.split()) <= max_words and not safety.forbidden_spans(text):
                chosen, sentences = [*chosen, form], longer
                break
    return chosen, sentences


def stating(text: str, points: Sequence[KeyPoint], behind: Sequence[Opinion] = ()) -> Sentence:
    """A sentence that rests on these points' members, and on any others `behind` it."""
    cited = (each for point in points for each in _cited(point.members))
    voices = {each.review.voice for each in behind}.union(*(each.voices for each in points))
    return Sentence(
        text=text,
        points=tuple(points),
        sources=tuple(each for point in points for each in point.sources),
        # One opinion may make several of the points.
        evidence=tuple(dict.fromkeys(cited)),
        review_count=len(voices),
        generated=any(point.clause for point in points),
    )


def telling(text: str, themes: Sequence[Theme]) -> Sentence:
    """A sentence that rests on no key point. It cites each side that it speaks of."""
    cited = (
        each
        for theme in themes
        for side in Polarity
        for each in _cited(one for one in theme.members if one.polarity is side)
    )
    # A discovered aspect's name is a reviewer's word, which a takedown has to reach.
    naming = ([e for e in theme.members if theme.aspect in e.text.lower()] for theme in themes)
    return Sentence(
        text=text,
        sources=tuple(its[0] for its in naming if its),
        evidence=tuple(dict.fromkeys(cited)),
        review_count=len({each.review.voice for theme in themes for each in theme.members}),
        generated=True,
    )


def _cited(opinions: Iterable[Opinion]) -> Iterator[Opinion]:
    return islice((each for each in opinions if each.clarity), MAX_CITATIONS)
