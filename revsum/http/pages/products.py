"""The list of products, one product, and the reviews behind what it says."""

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


@router.get("/")
@router.get("/products")
def products_page(
    request: Request,
    service: Service,
    search: given.Search = "",
    state: given.State = None,
    cursor: given.Cursor = None,
) -> Response:
    found = service.products(search, state=state, after=cursors.id_in(cursor), limit=_PAGE + 1)
    products, following = cursors.cut(found, _PAGE, lambda each: each.product_id)
    view = {"search": search, "state": state, "cursor": cursor, "following": following}
    return render(request, "products.html", 200, products=products, **view)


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


@router.get(PRODUCT)
def product_page(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
) -> Response:
    product = service.show(product_id)
    aspect, rating = (aspect or "overall").lower(), rating or 0
    aspects = [s for s in product.summaries if s.aspect != "overall" and s.rating == rating]
    hides = [hide for hide in service.hidden(product_id) if not hide.review_id]
    return render(
        request,
        "product.html",
        product=product,
        aspect=aspect,
        rating=rating,
        summary=product.summary(aspect, rating),
        aspects=sorted(aspects, key=lambda each: -each.review_count),
        hide=next((hide for hide in hides if hide.aspect in (None, aspect)), None),
        sentences=pieces.sentences,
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
