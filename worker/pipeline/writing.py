"""Step 6: turn key points into a summary, by quoting them or by having a model condense them."""

from collections.abc import Sequence
from dataclasses import dataclass

from worker.pipeline.models.roles import Role
from worker.pipeline.proportion import by_priority
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.values import Group, KeyPoint, Sentence
from worker.pipeline.verification import Claim, quotation
from worker.pipeline.workspace import Request, Workspace, digest

_EVIDENCE_PER_WORD = 1.6
"""How much longer than the summary the model's input may be."""
_DRAFTS_PER_CHUNK = 16


@dataclass(frozen=True, kw_only=True, slots=True)
class Brief:
    """What one summary has to say."""

    points: tuple[KeyPoint, ...]
    """The most needed first."""
    required: int
    max_words: int

    @classmethod
    def of(cls, group: Group, key_points: Sequence[KeyPoint], max_words: int) -> "Brief":
        points, required = by_priority(group, key_points)
        return cls(points=tuple(points), required=required, max_words=max_words)

    def fits(self) -> bool:
        return sum(_length(point.text) for point in self.points) <= self.max_words

    def evidence(self) -> list[KeyPoint]:
        """The model's input, in an order that ignores counts: moving counts regenerates nothing."""
        chosen, room = [], self.max_words * _EVIDENCE_PER_WORD
        for point in self.points:
            room -= _length(point.text)
            if room < 0:
                break
            chosen.append(point)
        return sorted(
            chosen, key=lambda each: (each.polarity != self.points[0].polarity, each.text)
        )


def draft(briefs: Sequence[Brief], workspace: Workspace) -> list[str]:
    """Generate for all briefs together. They share one length."""

    def compute(texts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("write"):
            return [each.encode() for each in workspace.models.condense(texts, briefs[0].max_words)]

    model = workspace.models.fingerprint(Role.WRITER)
    requests = []
    for brief in briefs:
        evidence = brief.evidence()
        text = " ".join(point.text for point in evidence)
        requests.append(
            Request(
                key=digest("draft", PIPELINE_VERSION, model, str(brief.max_words), text),
                item=text,
                review_ids=[point.quoted.review.review_id for point in evidence],
            )
        )
    drafts = workspace.stored_or_computed(
        "Writing summaries", requests, compute, chunk_cost=_DRAFTS_PER_CHUNK
    )
    return [each.decode() for each in drafts]


def compose(brief: Brief, claims: Sequence[Claim] = ()) -> tuple[Sentence, ...]:
    """Fill the length with the model's supported sentences, and with quotes for the rest.

    The model chooses among the optional points and may reword any. It cannot drop a required
    point or change the order, since it does not see the counts.
    """
    drafted = {point for claim in claims for point in claim.points}
    required, optional = brief.points[: brief.required], brief.points[brief.required :]
    wanted = [*required, *sorted(optional, key=lambda point: point not in drafted)]

    chosen: dict[KeyPoint, Sentence] = {}
    covered: set[KeyPoint] = set()
    room = brief.max_words
    for position, point in enumerate(wanted):
        if point in covered:
            continue
        still_required = [each for each in required[position + 1 :] if each not in covered]
        options = [
            (claim.sentence, claim.points)
            for claim in claims
            if claim.sentence and point in claim.points and covered.isdisjoint(claim.points)
        ]
        options.append((quotation(point), (point,)))
        for sentence, points in options:
            kept = sum(_length(each.text) for each in still_required if each not in points)
            if _length(sentence.text) <= room - (kept if sentence.generated else 0):
                chosen[point] = sentence
                covered.update(points)
                room -= _length(sentence.text)
                break

    def reading_order(point: KeyPoint) -> tuple[bool, int]:
        return point.polarity != brief.points[0].polarity, brief.points.index(point)

    return tuple(chosen[point] for point in sorted(chosen, key=reading_order))


def _length(text: str) -> int:
    return len(text.split())
