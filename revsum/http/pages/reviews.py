"""A product's reviews, and those behind what it says."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from db.editing.sentences import digest
from revsum import Claim, EvidencePage, NotFoundError, Opinion, Revsum
from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.browsing import AskedReviews
from revsum.http.ids import PRODUCT
from revsum.http.pages import links, pieces
from revsum.http.pages.paging import Page, Paging
from revsum.http.pages.rendering import render
from revsum.http.parameters import ProductId, Service

_EVIDENCE_PAGE = 12

router = APIRouter()


@router.get(PRODUCT + "/reviews/all")
def all_reviews_page(
    product_id: ProductId, asked: AskedReviews, request: Request, service: Service
) -> Response:
    page = Page.asked(request)
    found = service.reviews(product_id, **asked, offset=page.offset, limit=page.size)
    return render(
        request,
        "all_reviews.html",
        product_id=product_id,
        asked=asked,
        found=found,
        reviews=[pieces.card(each, each.text, each.matches) for each in found.reviews],
        paging=page.of(found.total),
    )


@router.get(PRODUCT + "/reviews")
def reviews_page(
    product_id: ProductId,
    claim: given.AskedClaim,
    request: Request,
    service: Service,
    cursor: given.Cursor = None,
    revision: int | None = None,
    said: str | None = None,
) -> Response:
    """A position holds for one revision. `said`, the digest of the claim's text, outlasts it."""
    page = Page.asked(request, _EVIDENCE_PAGE)
    start = cursors.place_in(cursor) or page.offset
    try:
        found = service.evidence_page(product_id, claim, said=said, start=start, limit=page.size)
    except NotFoundError:
        is_outdated = bool(said) or revision is not None
        return _claim_gone(request, service, product_id, claim, 200 if is_outdated else 404)
    is_rewritten = revision not in (None, found.evidence.revision)
    if is_rewritten and claim.position is not None and not said:
        return _claim_gone(request, service, product_id, claim, 200, is_sure=False)
    by_review = groupby(found.evidence.opinions, lambda each: each.review_id)
    return render(
        request,
        "reviews.html",
        product_id=product_id,
        claim=found.claim,
        evidence=found.evidence,
        product_review_count=found.product_review_count,
        reviews=[_with_opinions(list(its)) for _, its in by_review],
        is_rewritten=is_rewritten,
        paging=_paging(page, found),
    )


def _claim_gone(
    request: Request,
    service: Revsum,
    product_id: str,
    claim: Claim,
    status: int,
    *,
    is_sure: bool = True,
) -> Response:
    product = service.show(product_id, aspect=claim.aspect, rating=claim.rating)
    summary = product.summary(claim.aspect, claim.rating)
    return render(
        request,
        "claim_gone.html",
        status,
        product=product,
        claim=claim,
        summary=summary,
        sentences=list(pieces.sentences(summary)) if summary else [],
        is_sure=is_sure,
    )


def _paging(page: Page, found: EvidencePage) -> Paging:
    """Its links name the claim as it stands now, whatever the link that led here said."""
    claim, evidence = found.claim, found.evidence
    address = links.changed(
        page.request,
        cursor=None,
        key_point=claim.key_point,
        sentence=claim.sentence,
        revision=None if claim.position is None else evidence.revision,
        said=evidence.text and digest(evidence.text),
    )
    request = Request({**page.request.scope, "query_string": urlsplit(address).query.encode()})
    number = found.offset // page.size + 1
    return replace(page, request=request, number=number).of(evidence.review_count)


def _with_opinions(opinions: Sequence[Opinion]) -> pieces.Card:
    polarities = sorted({each.polarity for each in opinions if each.polarity}, reverse=True)
    return pieces.card(opinions[0], opinions[0].review_text, opinions)._replace(
        polarities=polarities
    )
