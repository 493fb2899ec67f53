"""A product's reviews, and those behind what it says."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from revsum import Opinion
from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.ids import PRODUCT
from revsum.http.pages import pieces
from revsum.http.pages.rendering import render
from revsum.http.parameters import ProductId, Service

_PAGE = 25

router = APIRouter()


class _MarkedReview(NamedTuple):
    review: Opinion
    whole: list[pieces.Piece]
    excerpt: list[pieces.Piece]
    polarities: list[str]


@router.get(PRODUCT + "/reviews")
def reviews_page(
    product_id: ProductId,
    claim: given.AskedClaim,
    request: Request,
    service: Service,
    cursor: given.Cursor = None,
    revision: int | None = None,
) -> Response:
    found = service.evidence(product_id, claim, after=cursors.place_in(cursor), limit=_PAGE + 1)
    opinions, following = cursors.cut(
        found.opinions, _up_to_a_whole_review(found.opinions), lambda each: each.place
    )
    return render(
        request,
        "reviews.html",
        product_id=product_id,
        claim=claim,
        evidence=found,
        reviews=[_marked(list(its)) for _, its in groupby(opinions, lambda each: each.review_id)],
        is_rewritten=revision not in (None, found.revision),
        cursor=cursor,
        following=following,
    )


def _up_to_a_whole_review(opinions: Sequence[Opinion]) -> int:
    """How many to show so that no review is split over two pages, unless it fills one."""
    if len(opinions) <= _PAGE:
        return _PAGE
    return sum(each.review_id != opinions[-1].review_id for each in opinions) or _PAGE


def _marked(opinions: Sequence[Opinion]) -> _MarkedReview:
    whole = pieces.marked(opinions[0].review_text, opinions)
    polarities = sorted({each.polarity for each in opinions if each.polarity}, reverse=True)
    return _MarkedReview(opinions[0], whole, pieces.excerpt(whole), polarities)
