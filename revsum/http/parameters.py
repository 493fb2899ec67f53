"""What routes take. An empty value, as in `?aspect=&rating=`, counts as not given."""

from typing import Annotated, Literal

from fastapi import Depends, Path, Query, Request
from pydantic import BeforeValidator, Field

from db import listing
from db.values import MAX_ID_LENGTH
from revsum import Claim, Revsum, TrendUnit

MAX_PAGE = 200

OrNone = BeforeValidator(lambda value: None if value == "" else value)
_Position = Annotated[int, Field(ge=0, le=10_000)]

ProductId = Annotated[str, Path(description="Percent-encoded.", examples=["demo-tablet"])]
Aspect = Annotated[str | None, OrNone, Query(description="An aspect's name, or `overall`.")]
Rating = Annotated[
    Annotated[int, Field(ge=0, le=5)] | None,
    OrNone,
    Query(description="1 to 5 stars, or 0 for all ratings together."),
]
KeyPointPosition = Annotated[
    _Position | None, OrNone, Query(description="The `position` of a key point of that summary.")
]
SentencePosition = Annotated[
    _Position | None, OrNone, Query(description="The `position` of a citation of that summary.")
]
Polarity = Annotated[
    Literal["positive", "negative", "neutral"] | None,
    OrNone,
    Query(description="Only praise, only complaints, or only what is neither."),
]
State = Annotated[
    Literal["current", "due", "running", "failed"] | None,
    OrNone,
    Query(description="Only the products in this state."),
]
Category = Annotated[str | None, Query(description="A category's whole name, in its own case.")]
ListedAspect = Annotated[
    str | None, Query(description="Only the products whose reviews mention this aspect.")
]
Sort = Annotated[
    listing.Sort | None,
    OrNone,
    Query(
        description="By `id`, the default; or with the best `rating`, the most `reviews` or the "
        "highest share of `complaints` first. With an aspect, by the reviews that mention it. "
        "A product with few reviews is held back, and those with no summary come last."
    ),
]
By = Annotated[
    TrendUnit | None, OrNone, Query(description="By default, what suits the reviews' dates.")
]
Search = Annotated[
    str,
    Query(max_length=MAX_ID_LENGTH, description="Part of an id, name or category, in any case."),
]
Cursor = Annotated[str | None, Query(description="The previous page's `next_cursor`.")]
Offset = Annotated[int, Query(ge=0, lt=2**31, description="How many to skip.")]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="The most that a page holds.")]
ChangeCursor = Annotated[
    Annotated[int, Field(ge=0, lt=2**63)] | None,
    OrNone,
    Query(description="The last cursor that you have handled."),
]


# These are async, or each would cost a trip to a thread.
async def _service(request: Request) -> Revsum:
    service: Revsum = request.app.state.service
    return service


async def _claim(
    aspect: Aspect = None,
    rating: Rating = None,
    key_point: KeyPointPosition = None,
    sentence: SentencePosition = None,
    polarity: Polarity = None,
) -> Claim:
    return Claim(
        aspect=(aspect or "overall").lower(),
        rating=rating or 0,
        key_point=key_point,
        sentence=sentence,
        polarity=polarity,
    )


Service = Annotated[Revsum, Depends(_service)]
AskedClaim = Annotated[Claim, Depends(_claim)]
