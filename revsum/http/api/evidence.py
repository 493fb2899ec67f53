"""A product's reviews, and the opinions in them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.browsing import AskedReviews
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

router = APIRouter(tags=["Reviews"])


class Opinion(BaseModel):
    review_id: str = Field(description="The review that it is in.")
    aspect: str = Field(description="What it is about, or the aspect of the summary asked for.")
    polarity: str | None = Field(description="Null for the words that a sentence cites.")
    text: str = Field(description="`review_text` from `start_char` to `end_char`.")
    start_char: int = Field(description="In code points, from 0.")
    end_char: int = Field(description="Exclusive.")
    rating: float | None = Field(description="The review's: 1 to 5, or null if unrated.")
    title: str = Field(description="The review's. Empty if it has none.")
    review_text: str = Field(description="The whole review.")
    created_at: datetime | None = Field(description="The review's, or null if undated.")


class OpinionPage(BaseModel):
    revision: int = Field(description="Positions hold for this revision of the product only.")
    text: str | None = Field(description="The key point or sentence, if one was asked for.")
    review_count: int = Field(description="The distinct reviews on all pages.")
    sentence_review_count: int | None = Field(
        description="For a sentence, all the reviews behind it. Those that it cites are a sample."
    )
    opinions: list[Opinion] = Field(description="This page, in order of review and place.")
    next_cursor: str | None = Field(description="For the next page. Null on the last.")


class SearchMatch(BaseModel):
    start_char: int = Field(description="In code points, from 0.")
    end_char: int = Field(description="Exclusive.")


class ListedReview(BaseModel):
    review_id: str = Field(description="Unique within its product.")
    rating: float | None = Field(description="1 to 5, or null if unrated.")
    title: str = Field(description="Empty if it has none.")
    text: str = Field(description="As cleaned at ingest. Empty for a bare rating.")
    created_at: datetime | None = Field(description="In UTC, or null if undated.")
    version: str | None = Field(description="Of the product, if the review names one.")
    matches: list[SearchMatch] = Field(description="The places in `text` that `search` matches.")


class ReviewPage(BaseModel):
    product_id: str = Field(description="As asked for.")
    product_name: str | None = Field(description="Null if it has none.")
    total: int = Field(description="The reviews that fit, on all pages.")
    star_counts: Mapping[int, int] = Field(description="How many would fit at each `rating`.")
    review_count: int = Field(description="All of the product's reviews that are not hidden.")
    undated_count: int = Field(description="Those of them that `since` and `until` leave out.")
    hidden_count: int = Field(description="The product's hidden reviews, which no page has.")
    reviews: list[ListedReview] = Field(description="This page.")


@router.get(PRODUCT + "/reviews")
def list_reviews(
    product_id: ProductId,
    asked: AskedReviews,
    service: Service,
    offset: Annotated[int, Query(ge=0, lt=2**31, description="The reviews to skip.")] = 0,
    limit: given.Limit = 50,
) -> ReviewPage:
    """A product's reviews by star, date and search, whether or not it is summarised yet.

    What is hidden is left out. The server runs no models: for a question, use `revsum ask`.
    """
    found = service.reviews(product_id, **asked, offset=offset, limit=limit)
    return ReviewPage.model_validate(found, from_attributes=True)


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
        opinions=[Opinion.model_validate(each, from_attributes=True) for each in opinions],
        next_cursor=following,
    )
