"""Read a product's reviews, those behind a claim, and those that answer a question."""

import dataclasses
from datetime import date

from db import browsing, reading, requeueing
from db.evidence import Claim, Evidence, EvidencePage, Place, read_evidence, read_evidence_page
from revsum.api.checks import (
    MAX_COUNT,
    check_choice,
    check_page,
    checked_aspect,
    checked_id,
    is_text,
    no_product,
)
from revsum.api.reading import Reading
from revsum.asking import AnswerReport, find_answers
from revsum.errors import InputError, NotFoundError, public_errors
from worker.pipeline.recipe import Recipe

MAX_SEARCH_LENGTH = 200
_MAX_SEARCH_TERMS = 12
_MAX_ANSWERS = 20
_MAX_QUESTION_BYTES = 250
"""A byte may be a token, and the reader's window must have room left for a passage."""


class Reviews(Reading):
    @public_errors()
    def reviews(
        self,
        product_id: str,
        search: str = "",
        *,
        rating: int | None = None,
        since: date | None = None,
        until: date | None = None,
        version: str | None = None,
        review_id: str | None = None,
        sort: browsing.ReviewOrder = "newest",
        offset: int = 0,
        limit: int = 100,
    ) -> browsing.ReviewList:
        """A product's reviews, summarised or not, less what is hidden.

        Each word or "quoted phrase" of `search` must start a word of the title or the text, in
        any case. `since` and `until` are days in UTC, and both are included.
        """
        _check_search(search)
        check_page(offset, limit)
        if rating not in (None, 0, *browsing.STARS):
            raise InputError("A rating is a whole number of stars, from 1 to 5.")
        if since and until and since > until:
            raise InputError(f"The first day, {since}, is after the last, {until}. Swap them.")
        check_choice("sort", sort, browsing.ORDERS)
        if version and not is_text(version):
            raise InputError("The version holds a character that no version can have.")
        wanted = browsing.ReviewFilter(
            search=search,
            rating=rating or 0,
            since=since,
            until=until,
            version=version,
            review_id=review_id and checked_id(review_id),
        )
        found = browsing.list_reviews(
            self._database, checked_id(product_id), wanted, sort, offset, limit
        )
        if found is None:
            raise no_product(product_id)
        return found

    @public_errors()
    def ask(self, product_id: str, question: str, *, limit: int = 5) -> AnswerReport:
        """The sentences of a product's reviews that answer a question. It runs models."""
        question = _checked_question(question)
        if not 1 <= limit <= _MAX_ANSWERS:
            raise InputError(f"Ask for 1 to {_MAX_ANSWERS} answers.")
        found = self.reviews(product_id, limit=MAX_COUNT)
        written = [each for each in found.reviews if each.text]
        recipe = Recipe.from_stored(reading.recipe_of(self._database, product_id))
        answers = find_answers(question, written, recipe, self._holder, self._progress)
        return AnswerReport(
            product_id=product_id,
            question=question,
            answers=tuple(answers[:limit]),
            review_count=len(written),
            hidden_count=found.hidden_count,
        )

    @public_errors()
    def evidence(
        self,
        product_id: str,
        claim: Claim,
        *,
        after: Place | None = None,
        limit: int = 100,
    ) -> Evidence:
        """The opinions behind an aspect, a key point or a sentence, less what is hidden."""
        claim = _checked(claim, after)
        found = read_evidence(self._database, checked_id(product_id), claim, after, limit)
        if found is None:
            raise self._no_claim(product_id)
        return found

    @public_errors()
    def evidence_page(
        self,
        product_id: str,
        claim: Claim,
        *,
        said: str | None = None,
        start: int | Place = 0,
        limit: int = 100,
    ) -> EvidencePage:
        """Like `evidence`, for `limit` whole reviews from an offset.

        With `said`, the digest of its text that a page's link has, a claim is found wherever it
        now stands.
        """
        check_page(start if isinstance(start, int) else 0, limit)
        claim = _checked(claim, None if isinstance(start, int) else start)
        found = read_evidence_page(
            self._database, checked_id(product_id), claim, said, start, limit
        )
        if found is None:
            raise self._no_claim(product_id)
        return found

    def _no_claim(self, product_id: str) -> NotFoundError:
        if not requeueing.known_products(self._database, [product_id]):
            return no_product(product_id)
        return NotFoundError(
            f"{product_id!r} has no such key point or sentence now. Read its summaries again."
        )


def _checked(claim: Claim, after: Place | None) -> Claim:
    if claim.key_point is not None and claim.sentence is not None:
        raise InputError("Name a key point or a sentence, not both.")
    if after and not (is_text(after.review_id) and is_text(after.aspect)):
        raise InputError("That is not the place of an opinion.")
    return dataclasses.replace(claim, aspect=checked_aspect(claim.aspect))


def _checked_question(question: str) -> str:
    question = " ".join(question.split())
    if not (is_text(question) and any(map(str.isalnum, question))):
        raise InputError('Give a question in words, such as "Does it work with a Mac?".')
    if len(question.encode()) > _MAX_QUESTION_BYTES:
        raise InputError(
            f"A question has at most {_MAX_QUESTION_BYTES} characters, or fewer outside ASCII. "
            "Ask one thing at a time."
        )
    return question


def _check_search(search: str) -> None:
    if not is_text(search):
        raise InputError("The search holds a character that no review can have.")
    if len(search) > MAX_SEARCH_LENGTH or len(browsing.terms_of(search)) > _MAX_SEARCH_TERMS:
        raise InputError(
            f"A search has at most {_MAX_SEARCH_TERMS} words or phrases, and "
            f"{MAX_SEARCH_LENGTH} characters. Shorten it."
        )
