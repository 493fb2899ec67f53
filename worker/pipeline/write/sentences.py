"""What prose and quotes have in common: citations, and the length."""

from collections.abc import Callable, Sequence

from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Sentence
from worker.pipeline.write.plan import Item, Plan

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
    members = [member for point in points for member in point.members]
    cited = (each for point in points for each in citable(point)[:MAX_CITATIONS])
    return Sentence(
        text=text,
        points=tuple(points),
        # One opinion may make several of the points.
        evidence=tuple(dict.fromkeys(cited)),
        review_count=len({each.review.voice for each in (*members, *behind)}),
        generated=any(point.clause for point in points),
    )


def citable(point: KeyPoint) -> list[Opinion]:
    return [each for each in point.members if each.clarity]
