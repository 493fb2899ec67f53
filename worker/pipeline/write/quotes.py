"""A summary in reviewers' own words."""

from collections.abc import Sequence
from dataclasses import replace

from worker.pipeline.points.quoting import quote
from worker.pipeline.values import KeyPoint, Polarity, Sentence, citable
from worker.pipeline.write.plan import Plan
from worker.pipeline.write.ranking import Item
from worker.pipeline.write.sentences import stating


def as_quotes(items: Sequence[Item], plan: Plan) -> list[Sentence]:
    """The larger side comes first, and hazards come before other complaints."""
    points = [point for item in items for point in item.points]
    points.sort(
        key=lambda each: (
            each.polarity is not plan.side,
            each.polarity is Polarity.NEGATIVE and not each.is_hazard,
        )
    )
    return [stating(each.text, [each]) for each in map(in_own_words, points)]


def in_own_words(point: KeyPoint) -> KeyPoint:
    """The point as one of this group's reviewers put it. Only those who say as much are counted."""
    members = citable(point.members)
    if not point.clause and point.sources[0] in members:
        return point
    closest = max(members, key=lambda e: e.polish * e.meaning.likeness(point.meaning))
    text = quote(closest.text)
    same = (each for each in members if quote(each.text).lower() == text.lower())
    return replace(point, text=text, clause=None, members=tuple(same), sources=(closest,))
