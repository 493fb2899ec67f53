"""Which of the writer's clauses may be published."""

from collections.abc import Mapping, Sequence

from worker.pipeline.cache import Workspace
from worker.pipeline.meaning import Meaning
from worker.pipeline.models.roles import Clause, Mark
from worker.pipeline.points.quoting import quote
from worker.pipeline.points.seeds import Seed
from worker.pipeline.read.meanings import Said, meanings_of
from worker.pipeline.read.opinions import read_reviews
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import KeyPoint, Opinion, Review, subject_of

_CONFIDENT = 0.66
"""The writer's confidence, times the matcher's chance that the clause is fit to publish.
Of the drafts below this, a third or more are garbled."""
_PLAIN = 0.5


def fit_clauses(
    clauses: Mapping[Seed, Clause], safety: Safety, workspace: Workspace
) -> dict[Seed, KeyPoint]:
    """Each is safe, reads well, and is read as its seed is. Nobody is counted for it yet."""
    safe = {
        seed: clause
        for seed, clause in clauses.items()
        if clause.confidence >= _CONFIDENT and not safety.forbidden_spans(clause.text)
    }
    said = [Said([safe[s].text], [e.review.review_id for e in s.sources]) for s in safe]
    drafts = [
        Review(review_id=s.sources[0].review.review_id, text=quote(safe[s].text)) for s in safe
    ]
    judged = zip(meanings_of(said, workspace), read_reviews(drafts, workspace), strict=True)
    return {
        seed: KeyPoint(
            text=quote(clause.text),
            clause=clause.text,
            polarity=seed.quoted.polarity,
            subject=_subject(seed.quoted, reading.marks[0], meaning),
            confidence=clause.confidence * meaning.fitness,
            meaning=meaning,
            sources=tuple(seed.sources),
            members=(),
        )
        for (seed, clause), ((meaning,), reading) in zip(safe.items(), judged, strict=True)
        if clause.confidence * meaning.fitness >= _CONFIDENT
        and _is_plain(reading.marks, seed.quoted)
    }


def _is_plain(marks: Sequence[Mark], opinion: Opinion) -> bool:
    return bool(marks) and all(
        each.polarity is opinion.polarity
        and each.is_hazard == opinion.is_hazard
        and each.strength >= _PLAIN
        for each in marks
    )


def _subject(opinion: Opinion, mark: Mark, meaning: Meaning) -> str:
    if opinion.is_hazard:
        return opinion.subject
    return subject_of(sorted(mark.topics, key=lambda each: each != opinion.subject), meaning)
