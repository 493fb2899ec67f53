"""A product's reviews, and the opinions in them."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from revsum import Opinion, ReviewList
from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.browsing import AskedReviews
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

router = APIRouter(tags=["Reviews"])


class OpinionPage(BaseModel):
    revision: int = Field(description="Positions hold for this revision of the product only.")
    text: str | None = Field(description="The key point or sentence, if one was asked for.")
    review_count: int = Field(description="The distinct reviews on all pages.")
    sentence_review_count: int | None = Field(
        description="For a sentence, all the reviews behind it. Those that it cites are a sample."
    )
    opinions: list[Opinion] = Field(description="This page, in order of review and place.")
    next_cursor: cursors.Next


@router.get(PRODUCT + "/reviews")
def list_reviews(
    product_id: ProductId,
    asked: AskedReviews,
    service: Service,
    offset: given.Offset = 0,
    limit: given.Limit = 50,
) -> ReviewList:
    """A product's reviews by star, date and search, whether or not it is summarised yet.

    What is hidden is left out. The server runs no models: for a question, use `revsum ask`.
    """
    return service.reviews(product_id, **asked, offset=offset, limit=limit)


@router.get(PRODUCT + "/opinions")
def list_opinions(
    product_id: ProductId,
    claim: given.AskedClaim,
    service: Service,
    cursor: given.Cursor = None,
    limit: given.Limit = 50,
) -> OpinionPage:
    """The opinions behind an aspect, or behind one key point or sentence of a summary.

    Each comes with its review. Offsets count code points. What is hidden is left out.
    """
    found = service.evidence(product_id, claim, after=cursors.place_in(cursor), limit=limit + 1)
    opinions, following = cursors.cut(found.opinions, limit, lambda each: each.place)
    return OpinionPage(
        revision=found.revision,
        text=found.text,
        sentence_review_count=found.sentence_review_count,
        review_count=found.review_count,
        opinions=opinions,
        next_cursor=following,
    )
