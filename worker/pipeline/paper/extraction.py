"""Both questions, for every aspect and review. Whatever the reader points at is an opinion."""

import json
from collections.abc import Sequence

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.meaning import Meaning
from worker.pipeline.models.roles import Role
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import VERSIONS
from worker.pipeline.values import Opinion, Polarity, Review, Span

QUESTIONS = ("How is {}?", "What is opinion on {}?")
_CHUNK_CHARS = 50_000
"""Text that the reader reads between two writes to the cache, counted once for each question."""
_NO_MEANING = Meaning(numbers=b"", reach=1, fitness=0, worth=0)


def extract(
    reviews: Sequence[Review], aspects: Sequence[str], safety: Safety, workspace: Workspace
) -> list[Opinion]:
    """If both questions get the same span, it is one opinion."""
    asked = [(aspect, form.format(aspect)) for aspect in aspects for form in QUESTIONS]
    questions = [question for _, question in asked]

    def compute(texts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("read"):
            passages = [text for text in texts for _ in questions]
            answers = iter(workspace.models.read_as_paper(questions * len(texts), passages))
        return [json.dumps([next(answers).span for _ in questions]).encode() for _ in texts]

    reader = workspace.models.fingerprint(Role.PAPER_READER)
    stage = digest("answers", VERSIONS["paper"], reader, *questions)
    written = [review for review in reviews if review.text]
    requests = [
        Request(
            key=digest(stage, review.text),
            item=review.text,
            review_ids=[review.review_id],
            cost=sum(len(review.text) + len(question) for question in questions),
        )
        for review in written
    ]
    stored = workspace.stored_or_computed(
        "Finding opinions", requests, compute, chunk_cost=_CHUNK_CHARS
    )
    opinions: list[Opinion] = []
    for review, packed in zip(written, stored, strict=True):
        pairs = zip(asked, json.loads(packed), strict=True)
        found = dict.fromkeys((Span(*span), aspect) for (aspect, _), span in pairs)
        opinions += as_opinions(review, list(found), safety)
    return opinions


def as_opinions(
    review: Review, spans: Sequence[tuple[Span, str | None]], safety: Safety
) -> tuple[Opinion, ...]:
    """The paper gives them no polarity."""
    quotable = safety.quotable(review, [span for span, _ in spans])
    return tuple(
        Opinion(
            review=review,
            span=span,
            text=span.of(review.text),
            aspects=(aspect,) if aspect else (),
            polarity=Polarity.NEUTRAL,
            clarity=float(is_quotable),
            meaning=_NO_MEANING,
        )
        for (span, aspect), is_quotable in zip(spans, quotable, strict=True)
        if span.of(review.text).strip()
    )
