"""Steps 1 to 4, which are paid once for each review's text and then cached.

Clauses are cached apart from opinions, so that new aspects do not embed every review again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from worker.pipeline import polarity, reading
from worker.pipeline.aspects import Aspect
from worker.pipeline.findings import NO_ASPECT, Finding, pack, unpack
from worker.pipeline.language import is_english
from worker.pipeline.models.roles import Role
from worker.pipeline.quoting import contact_spans, readability
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.routing import Route, Router
from worker.pipeline.splitting import split_clauses
from worker.pipeline.values import Review, Span, Statement, Vectors
from worker.pipeline.wording import wording_score
from worker.pipeline.words import is_negated
from worker.pipeline.workspace import Request, Workspace, digest

T = TypeVar("T")

_CHUNK_CHARS = 60_000
"""Review text between two writes to the cache: some seconds of work on a CPU."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Analysis:
    review: Review
    clauses: tuple[Statement, ...]
    opinions: tuple[Statement, ...]

    def statements(self) -> list[Statement]:
        """All that the review says, once: its opinions, and the clauses that hold none."""
        opinions = {opinion.span: opinion for opinion in self.opinions}
        rest = (clause for clause in self.clauses if not any(map(clause.span.overlaps, opinions)))
        return [*opinions.values(), *rest]


@dataclass(frozen=True, kw_only=True, slots=True)
class _Question:
    review: int
    clause: Finding
    passage: str
    route: Route
    routes: Sequence[Route]


def analyse(
    reviews: Sequence[Review], aspects: Sequence[Aspect], workspace: Workspace
) -> list[Analysis]:
    clauses = find_clauses(reviews, workspace)
    opinions = _OpinionFinder(aspects, workspace).find(reviews, clauses)
    return [
        Analysis(
            review=review,
            clauses=tuple(_statement(review, each, aspects) for each in its_clauses),
            opinions=tuple(_statement(review, each, aspects) for each in its_opinions),
        )
        for review, its_clauses, its_opinions in zip(reviews, clauses, opinions, strict=True)
    ]


def find_clauses(reviews: Sequence[Review], workspace: Workspace) -> list[list[Finding]]:
    def compute(texts: Sequence[str]) -> list[bytes]:
        with workspace.stopwatch.timing("split"):
            spans = [split_clauses(text) if is_english(text) else [] for text in texts]
        clauses = [span.of(text) for text, its in zip(texts, spans, strict=True) for span in its]
        vectors = _embeddings(clauses, workspace)
        with workspace.stopwatch.timing("polarity"):
            scores = {each: polarity.statement_score(wording_score(each)) for each in vectors}
            return [
                _packed(text, [(span, NO_ASPECT, scores[span.of(text)]) for span in its], vectors)
                for text, its in zip(texts, spans, strict=True)
            ]

    stage = digest("clauses", PIPELINE_VERSION, workspace.models.fingerprint(Role.EMBEDDING))
    requests = [_request(stage, review, review.text) for review in reviews]
    packed = workspace.stored_or_computed(
        "Reading reviews", requests, compute, chunk_cost=_CHUNK_CHARS
    )
    return [unpack(each) for each in packed]


class _OpinionFinder:
    def __init__(self, aspects: Sequence[Aspect], workspace: Workspace) -> None:
        self._aspects = aspects
        self._workspace = workspace

    def find(
        self, reviews: Sequence[Review], clauses: Sequence[Sequence[Finding]]
    ) -> list[list[Finding]]:
        roles = (Role.EMBEDDING, Role.READER, Role.POLARITY)
        stage = digest(
            "opinions",
            PIPELINE_VERSION,
            *map(self._workspace.models.fingerprint, roles),
            *(aspect.model_dump_json() for aspect in self._aspects),
        )
        requests = [
            _request(stage, review, (review.text, its))
            for review, its in zip(reviews, clauses, strict=True)
        ]
        packed = self._workspace.stored_or_computed(
            "Finding opinions", requests, self._compute, chunk_cost=2 * _CHUNK_CHARS
        )
        return [unpack(each) for each in packed]

    @cached_property
    def _router(self) -> Router:
        names = [f"the {aspect.name}" for aspect in self._aspects]
        return Router(self._aspects, self._workspace.models.embed(names))

    def _compute(self, reviews: Sequence[tuple[str, Sequence[Finding]]]) -> list[bytes]:
        models, timing = self._workspace.models, self._workspace.stopwatch.timing
        with timing("route"):
            questions = self._route(reviews)
        with timing("read"):
            found = self._read(questions)
        passages = [span.of(reviews[question.review][0]) for question, span, _ in found]
        with timing("polarity"):
            distinct = list(dict.fromkeys(passages))
            log_odds = dict(zip(distinct, models.polarity(distinct), strict=True))
        vectors = {question.passage: question.clause.embedding for question in questions}
        vectors |= _embeddings([each for each in passages if each not in vectors], self._workspace)

        scored: list[list[tuple[Span, int, float]]] = [[] for _ in reviews]
        for (question, span, answered), passage in zip(found, passages, strict=True):
            wording = wording_score(passage)
            score = polarity.opinion_score(wording, log_odds[passage], answered=answered)
            if answered or score:
                scored[question.review].append((span, question.route.aspect, score))
        return [_packed(text, its, vectors) for (text, _), its in zip(reviews, scored, strict=True)]

    def _route(self, reviews: Sequence[tuple[str, Sequence[Finding]]]) -> list[_Question]:
        questions = []
        for review, (text, clauses) in enumerate(reviews):
            for clause in clauses:
                passage = clause.span.of(text)
                routes = self._router.routes(passage, clause.embedding)
                questions += [
                    _Question(
                        review=review, clause=clause, passage=passage, route=route, routes=routes
                    )
                    for route in routes
                ]
        return questions

    def _read(self, questions: Sequence[_Question]) -> list[tuple[_Question, Span, bool]]:
        """Each candidate's span in its review, and whether the reader answered."""
        pairs = [
            (reading.question(self._aspects[q.route.aspect], q.passage, q.route), q.passage)
            for q in questions
        ]
        distinct = list(dict.fromkeys(pairs))
        read = self._workspace.models.read([q for q, _ in distinct], [p for _, p in distinct])
        answers = dict(zip(distinct, read, strict=True))
        found = []
        for question, pair in zip(questions, pairs, strict=True):
            answer, route = answers[pair], question.route
            answered = reading.is_answered(route, answer)
            if answered or route.mention:
                span = reading.opinion_span(question.passage, route, answer, question.routes)
                found.append((question, span.shifted(question.clause.span.start), answered))
        return found


def _request(stage: str, review: Review, item: T) -> Request[T]:
    return Request(
        key=digest(stage, review.text),
        item=item,
        review_ids=[review.review_id],
        cost=len(review.text),
    )


def _embeddings(texts: Sequence[str], workspace: Workspace) -> dict[str, Vectors]:
    distinct = list(dict.fromkeys(texts))
    with workspace.stopwatch.timing("embed"):
        return dict(zip(distinct, workspace.models.embed(distinct), strict=True))


def _packed(
    text: str, scored: Sequence[tuple[Span, int, float]], vectors: Mapping[str, Vectors]
) -> bytes:
    contacts = contact_spans(text) if scored else []
    return pack(
        [
            Finding(
                span=span,
                aspect=aspect,
                score=score,
                readability=readability(text, span, contacts),
                negated=is_negated(span.of(text)),
                embedding=vectors[span.of(text)],
            )
            for span, aspect, score in scored
        ]
    )


def _statement(review: Review, finding: Finding, aspects: Sequence[Aspect]) -> Statement:
    return Statement(
        review=review,
        span=finding.span,
        text=finding.span.of(review.text),
        aspect=None if finding.aspect == NO_ASPECT else aspects[finding.aspect].name,
        polarity=polarity.polarity_of(finding.score),
        strength=polarity.strength_of(finding.score),
        negated=finding.negated,
        readability=0.0 if review.hidden else finding.readability,
        embedding=finding.embedding,
    )
