"""Steps 1 to 4, which are paid once for each review's text and then cached.

Clauses are cached apart from opinions, so that new aspects do not embed every review again.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.cache import Workspace
from worker.pipeline.read import polarity
from worker.pipeline.read.clauses import find_clauses
from worker.pipeline.read.findings import NO_ASPECT, Finding
from worker.pipeline.read.opinions import OpinionFinder
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review, Span, Statement


@dataclass(frozen=True, kw_only=True, slots=True)
class Analysis:
    review: Review
    clauses: tuple[Statement, ...]
    opinions: tuple[Statement, ...]

    def statements(self) -> list[Statement]:
        """All that the review says, once: its opinions, and the clauses that hold none."""
        if not self.opinions:
            return list(self.clauses)
        opinions = {opinion.span: opinion for opinion in self.opinions}
        spans = sorted(opinions)
        starts = [span.start for span in spans]
        reach = [0, *accumulate((span.end for span in spans), max)]
        rest = (c for c in self.clauses if reach[bisect_left(starts, c.span.end)] <= c.span.start)
        return [*opinions.values(), *rest]


def analyse(
    reviews: Sequence[Review], aspects: Sequence[Aspect], safety: Safety, workspace: Workspace
) -> list[Analysis]:
    clauses = find_clauses(reviews, workspace)
    opinions = OpinionFinder(aspects, workspace).find(reviews, clauses)
    analyses = []
    for review, its_clauses, its_opinions in zip(reviews, clauses, opinions, strict=True):
        whole = [Span(0, len(review.text))]
        unquotable = whole if review.hidden else safety.forbidden_spans(review.text)
        statement = partial(_statement, review, unquotable, aspects)
        analyses.append(
            Analysis(
                review=review,
                clauses=tuple(map(statement, its_clauses)),
                opinions=tuple(map(statement, its_opinions)),
            )
        )
    return analyses


def _statement(
    review: Review, unquotable: Sequence[Span], aspects: Sequence[Aspect], finding: Finding
) -> Statement:
    score = polarity.with_rating(finding.score, review.rating)
    return Statement(
        review=review,
        span=finding.span,
        text=finding.span.of(review.text),
        aspect=None if finding.aspect == NO_ASPECT else aspects[finding.aspect].name,
        polarity=polarity.polarity_of(score),
        strength=polarity.strength_of(score),
        negated=finding.negated,
        readability=0.0 if any(map(finding.span.overlaps, unquotable)) else finding.readability,
        embedding=finding.embedding,
    )
