"""From seeds to key points: word each soundly, count who makes it, and drop repeats."""

from collections.abc import Mapping, Sequence

from worker.pipeline.cache import Workspace
from worker.pipeline.models.roles import Clause
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.seeds import Seed
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.read.safety import Safety
from worker.pipeline.table import OpinionTable
from worker.pipeline.values import KeyPoint, Opinion, Review
from worker.pipeline.verify.clauses import fit_clauses
from worker.pipeline.verify.members import counted, makers

_QUOTABLE = 0.7
_ALIKE = 0.5
_SHARED = 0.5

Makers = Mapping[KeyPoint, tuple[Opinion, ...]]
"""All the opinions that make each point. A reviewer may have several."""


def verified_points(
    seeds: Sequence[Seed],
    clauses: Mapping[Seed, Clause],
    table: OpinionTable,
    safety: Safety,
    workspace: Workspace,
) -> Makers:
    """A seed with no sound clause is worded by a quote, if it has one that reads well."""

    def count(points: Sequence[KeyPoint]) -> Makers:
        """Seeds that are worded alike are one point."""
        distinct = {each.text: each for each in reversed(points)}
        return makers(list(reversed(distinct.values())), table, workspace)

    worded = fit_clauses(clauses, safety, workspace)
    found = count(list(worded.values()))
    sound = {point.text for point, its in found.items() if its}
    quoted = [e.quoted for e in seeds if e not in worded or worded[e].text not in sound]
    quotes = count(list(map(_quoting, _quotable(quoted, workspace))))
    return {
        counted(point, its, workspace.memory): its
        for point, its in {**found, **quotes}.items()
        if its
    }


def without_repeats(points: Makers) -> list[KeyPoint]:
    """Of two that say the same, a clause stays before a quote, and then the weightier."""
    opinions = {point: set(its) for point, its in points.items()}

    def repeats(one: KeyPoint, other: KeyPoint) -> bool:
        if one.polarity is not other.polarity or one.meaning.likeness(other.meaning) < _ALIKE:
            return one.text == other.text
        fewer = min(len(opinions[one]), len(opinions[other]))
        return one.text == other.text or len(opinions[one] & opinions[other]) >= _SHARED * fewer

    kept: list[KeyPoint] = []
    for point in sorted(points, key=lambda each: (not each.clause, -each.weight)):
        if point.members and not any(repeats(point, each) for each in kept):
            kept.append(point)
    return kept


def _quotable(opinions: Sequence[Opinion], workspace: Workspace) -> list[Opinion]:
    """A hazard need not read well, but the reader must still see one in its words alone."""
    hazards = [each for each in opinions if each.is_hazard]
    alone = [Review(review_id=each.review.review_id, text=quote(each.text)) for each in hazards]
    readings = zip(hazards, read_reviews(alone, workspace), strict=True)
    return [each for each in opinions if not each.is_hazard and each.clarity >= _QUOTABLE] + [
        each for each, reading in readings if any(mark.is_hazard for mark in reading.marks)
    ]


def _quoting(opinion: Opinion) -> KeyPoint:
    return KeyPoint(
        text=quote(opinion.text),
        clause=None,
        polarity=opinion.polarity,
        subject=opinion.subject,
        confidence=opinion.polish,
        meaning=opinion.meaning,
        sources=(opinion,),
        members=(),
    )
