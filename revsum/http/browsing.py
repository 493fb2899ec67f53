"""How the API and the page choose among a product's reviews."""

from datetime import date
from typing import Annotated, TypedDict

from fastapi import Depends, Query

from revsum import ReviewOrder
from revsum.api.reviews import MAX_SEARCH_LENGTH
from revsum.http import parameters as given
from revsum.http.parameters import OrNone

_SEARCH = 'Words or "quoted phrases". Each must start a word of the title or text, in any case.'


class ReviewChoice(TypedDict):
    """The arguments of `Revsum.reviews`."""

    search: str
    rating: int | None
    since: date | None
    until: date | None
    version: str | None
    review_id: str | None
    sort: ReviewOrder


async def _choice(
    search: Annotated[str, Query(max_length=MAX_SEARCH_LENGTH, description=_SEARCH)] = "",
    rating: given.Rating = None,
    since: Annotated[date | None, OrNone, Query(description="The first day, in UTC.")] = None,
    until: Annotated[date | None, OrNone, Query(description="The last day, in UTC.")] = None,
    version: Annotated[str | None, OrNone, Query(description="Exactly this version.")] = None,
    review_id: Annotated[str | None, OrNone, Query(description="Only this review.")] = None,
    sort: Annotated[
        ReviewOrder | None, OrNone, Query(description="By date or stars; `newest` if not given.")
    ] = None,
) -> ReviewChoice:
    return ReviewChoice(
        search=search.strip(),
        rating=rating or None,
        since=since,
        until=until,
        version=version,
        review_id=review_id,
        sort=sort or "newest",
    )


AskedReviews = Annotated[ReviewChoice, Depends(_choice)]
