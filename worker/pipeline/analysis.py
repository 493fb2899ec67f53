"""Steps 1 to 4, which are paid once for each review's text and then cached.

Clauses are cached apart from opinions, so that new aspects do not embed every review again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from worker.pipeline import polarity, reading
from worker.pipeline.aspects import Aspect
from worker.pipeline.findings import NO_ASPECT, Finding, pack, unpack
from worker.pipeline.language import is_english
from worker.pipeline.models.roles import Role
from worker.pipeline.quoting import readability
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.routing import Route, Router
from worker.pipeline.safety import Safety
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
    subject: str
    route: Route
    routes: Sequence[Route]


def analyse(
    reviews: Sequence[Review], aspects: Sequence[Aspect], safety: Safety, workspace: Workspace
) -> list[Analysis]:
    clauses = find_clauses(reviews, workspace)
    opinions = _OpinionFinder(aspects, workspace).find(reviews, clauses)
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
            "Finding opinions", requests, self._compute, chunk_cost=3 * _CHUNK_CHARS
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
        subjects = [question.subject for question, _, _ in found]
        with timing("polarity"):
            leanings = _once_each(models.polarity, passages, subjects)
            wordings = list(map(wording_score, passages, subjects))
        vectors = {question.passage: question.clause.embedding for question in questions}
        vectors |= _embeddings([each for each in passages if each not in vectors], self._workspace)

        scored: list[list[tuple[Span, int, float]]] = [[] for _ in reviews]
        for (question, span, answered), wording, leaning in zip(
            found, wordings, leanings, strict=True
        ):
            score = polarity.opinion_score(wording, leaning, answered=answered)
            if score is not None:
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
                        review=review,
                        clause=clause,
                        passage=passage,
                        subject=reading.subject(self._aspects[route.aspect], passage, route),
                        route=route,
                        routes=routes,
                    )
                    for route in routes
                ]
        return questions

    def _read(self, questions: Sequence[_Question]) -> list[tuple[_Question, Span, bool]]:
        """Each candidate's span in its review, and whether the reader answered."""
        asked = [f"How is the {each.subject}?" for each in questions]
        # With no full stop, the reader takes a clause for a fragment and abstains.
        answers = _once_each(
            self._workspace.models.read, asked, [f"{each.passage}." for each in questions]
        )
        found = []
        for question, answer in zip(questions, answers, strict=True):
            answered = reading.is_answered(question.route, answer)
            # The reader abstains on many real opinions, so a named aspect gets a second chance.
            if answered or question.route.mention:
                span = reading.opinion_span(
                    question.passage, question.route, answer, question.routes
                )
                found.append((question, span.shifted(question.clause.span.start), answered))
        return found


def _once_each(
    model: Callable[[Sequence[str], Sequence[str]], Sequence[T]],
    firsts: Sequence[str],
    seconds: Sequence[str],
) -> list[T]:
    pairs = list(zip(firsts, seconds, strict=True))
    distinct = list(dict.fromkeys(pairs))
    results = model([first for first, _ in distinct], [second for _, second in distinct])
    by_pair = dict(zip(distinct, results, strict=True))
    return [by_pair[pair] for pair in pairs]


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
    return pack(
        [
            Finding(
                span=span,
                aspect=aspect,
                score=score,
                readability=readability(text, span),
                negated=is_negated(span.of(text)),
                embedding=vectors[span.of(text)],
            )
            for span, aspect, score in scored
        ]
    )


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
