"""Step 1, and what every clause gets without being asked about an aspect."""

from collections.abc import Sequence

from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Role
from worker.pipeline.read import polarity
from worker.pipeline.read.findings import NO_ASPECT, Finding, Unembedded, pack, unpack
from worker.pipeline.read.language import is_english
from worker.pipeline.read.splitting import split_clauses
from worker.pipeline.read.wording import wording_score
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.values import Review, Span, Vectors
from worker.pipeline.words import FIRST_PERSON, words

CHUNK_CHARS = 120_000
"""Review text between two writes to the cache: some seconds of work on a CPU."""
_QUOTABLE_FACT = 0.7


def english_clauses(text: str) -> list[Span]:
    return split_clauses(text) if is_english(text) else []


def find_clauses(reviews: Sequence[Review], workspace: Workspace) -> list[list[Finding]]:
    """Those that can be part of a key point: praise, complaints, and facts that read well."""

    def compute(texts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("split"):
            clauses = [_worth_embedding(text) for text in texts]
        vectors = embeddings([each.text for its in clauses for each in its], workspace)
        return [pack(its, vectors) for its in clauses]

    stage = digest("clauses", PIPELINE_VERSION, workspace.models.fingerprint(Role.EMBEDDING))
    requests = [Request.of_review(stage, review, review.text) for review in reviews]
    packed = workspace.stored_or_computed(
        "Reading reviews", requests, compute, chunk_cost=CHUNK_CHARS
    )
    return [unpack(each) for each in packed]


def embeddings(texts: Sequence[str], workspace: Workspace) -> dict[str, Vectors]:
    distinct = list(dict.fromkeys(texts))
    with workspace.stopwatch.timing("embed"):
        return dict(zip(distinct, workspace.models.embed(distinct), strict=True))


def _worth_embedding(text: str) -> list[Unembedded]:
    kept = []
    for span in english_clauses(text):
        score = polarity.statement_score(wording_score(span.of(text)))
        if score or FIRST_PERSON.isdisjoint(words(span.of(text))):
            clause = Unembedded.of(text, span, NO_ASPECT, score)
            if score or clause.readability >= _QUOTABLE_FACT:
                kept.append(clause)
    return kept
