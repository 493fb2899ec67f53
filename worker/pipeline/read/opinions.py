"""Steps 2 to 4: from a review's clauses to its opinions.

A model is asked only where its answer could change the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.aspects.terms import Route, Router
from worker.pipeline.cache import Request, Workspace, digest
from worker.pipeline.models.roles import Answer, Role
from worker.pipeline.read import answers as reading
from worker.pipeline.read import polarity
from worker.pipeline.read.clauses import CHUNK_CHARS, embeddings, english_clauses
from worker.pipeline.read.findings import Finding, Unembedded, pack, unpack
from worker.pipeline.read.wording import wording_score
from worker.pipeline.recipe import PIPELINE_VERSION
from worker.pipeline.values import Review, Span

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class _Question:
    review: int
    start: int
    passage: str
    subject: str
    route: Route
    routes: Sequence[Route]


def analysis_digest(aspects: Sequence[Aspect], workspace: Workspace) -> str:
    """Of all that a review's opinions depend on, other than its text."""
    return digest(
        "opinions",
        PIPELINE_VERSION,
        *map(workspace.models.fingerprint, (Role.EMBEDDING, Role.READER, Role.POLARITY)),
        *(aspect.model_dump_json() for aspect in aspects),
    )


class OpinionFinder:
    def __init__(self, aspects: Sequence[Aspect], workspace: Workspace) -> None:
        self._aspects = aspects
        self._workspace = workspace
        self._timing = workspace.stopwatch.timing

    def find(
        self, reviews: Sequence[Review], clauses: Sequence[Sequence[Finding]]
    ) -> list[list[Finding]]:
        stage = analysis_digest(self._aspects, self._workspace)
        requests = [
            Request.of_review(stage, review, (review.text, its))
            for review, its in zip(reviews, clauses, strict=True)
        ]
        packed = self._workspace.stored_or_computed(
            "Finding opinions", requests, self._compute, chunk_cost=2 * CHUNK_CHARS
        )
        return [unpack(each) for each in packed]

    def _compute(self, reviews: Sequence[tuple[str, Sequence[Finding]]]) -> list[bytes]:
        with self._timing("route"):
            questions = self._route(reviews) if self._aspects else []
        spans, answers = self._locate(questions)
        found: list[list[Unembedded]] = [[] for _ in reviews]
        for question, score in self._score(spans, answers).items():
            text, span = reviews[question.review][0], spans[question].shifted(question.start)
            found[question.review].append(Unembedded.of(text, span, question.route.aspect, score))
        vectors = {each.span.of(text): each.embedding for text, its in reviews for each in its}
        new = [each.text for its in found for each in its if each.text not in vectors]
        vectors |= embeddings(new, self._workspace)
        return [pack(its, vectors) for its in found]

    def _route(self, reviews: Sequence[tuple[str, Sequence[Finding]]]) -> list[_Question]:
        names = [f"the {aspect.name}" for aspect in self._aspects]
        router, questions = Router(self._aspects, self._workspace.models.embed(names)), []
        for review, (text, clauses) in enumerate(reviews):
            # A clause that names no aspect has to be plain praise or complaint.
            meanings = {clause.span: clause.embedding for clause in clauses if clause.score}
            for span in english_clauses(text):
                passage = span.of(text)
                routes = router.routes(passage, meanings.get(span))
                questions += [
                    _Question(
                        review=review,
                        start=span.start,
                        passage=passage,
                        subject=reading.subject(self._aspects[route.aspect], passage, route),
                        route=route,
                        routes=routes,
                    )
                    for route in routes
                ]
        return questions

    def _locate(
        self, questions: Sequence[_Question]
    ) -> tuple[dict[_Question, Span], dict[_Question, Answer]]:
        """Where in its clause each opinion would be, and the answers that it took to tell."""
        settled = {q: reading.settled_span(q.passage, q.route, q.routes) for q in questions}
        answers = self._read([question for question in questions if settled[question] is None])
        spans = {
            q: settled[q] or reading.opinion_span(q.passage, q.route, answers[q].span, q.routes)
            for q in questions
            # The reader abstains on many real opinions, so a named aspect gets a second chance.
            if q.route.mention or reading.is_answered(q.route, answers[q])
        }
        return spans, answers

    def _score(
        self, spans: dict[_Question, Span], answers: dict[_Question, Answer]
    ) -> dict[_Question, float]:
        """Passing mentions are left out."""
        texts = {question: span.of(question.passage) for question, span in spans.items()}
        with self._timing("polarity"):
            scores = {
                q: wording_score(text, q.subject) - polarity.reservation(text)
                for q, text in texts.items()
            }
            unclear = [q for q in texts if len(q.routes) > 1 or not polarity.is_emphatic(scores[q])]
            pairs = [(texts[question], question.subject) for question in unclear]
            leanings = _once_each(self._workspace.models.polarity, pairs)
        doubtful = []
        for question, leaning in zip(unclear, leanings, strict=True):
            scores[question], is_doubtful = polarity.opinion_score(scores[question], leaning)
            is_plain = polarity.is_mild_praise(scores[question]) and reading.is_remark(
                texts[question]
            )
            if is_doubtful and not is_plain:
                doubtful.append(question)
        answers = answers | self._read([each for each in doubtful if each not in answers])
        passing = {q for q in doubtful if not reading.is_answered(q.route, answers[q])}
        return {question: score for question, score in scores.items() if question not in passing}

    def _read(self, questions: Sequence[_Question]) -> dict[_Question, Answer]:
        # With no full stop, the reader takes a clause for a fragment and abstains.
        pairs = [(f"How is the {each.subject}?", f"{each.passage}.") for each in questions]
        with self._timing("read"):
            return dict(zip(questions, _once_each(self._workspace.models.read, pairs), strict=True))


def _once_each(
    model: Callable[[Sequence[str], Sequence[str]], Sequence[T]], pairs: Sequence[tuple[str, str]]
) -> list[T]:
    distinct = list(dict.fromkeys(pairs))
    results = model([first for first, _ in distinct], [second for _, second in distinct])
    by_pair = dict(zip(distinct, results, strict=True))
    return [by_pair[pair] for pair in pairs]
