"""Reading: products, their summaries, the opinions behind those, and the change feed."""

import hashlib
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from db.feed import Kind
from revsum import Product
from revsum.http import parameters as given
from revsum.http.access import is_from_browser
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

router = APIRouter(tags=["Summaries"])


class Change(BaseModel, from_attributes=True):
    """A product's published rows were replaced or removed."""

    cursor: int = Field(description="Its place in the feed, and the product's new `revision`.")
    product_id: str = Field(description="The product's id.")
    kind: Kind = Field(description="Whether to read the product again, or to forget it.")
    changed_at: datetime = Field(description="When it changed.")


class ChangePage(BaseModel):
    changes: list[Change] = Field(description="Oldest first.")
    next_cursor: int = Field(description="The next call's `after`, even if nothing changed.")


@router.get(
    PRODUCT + "/summaries",
    response_model=Product,
    responses={304: {"description": "`If-None-Match` holds the current ETag."}},
)
def get_summaries(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
) -> Response:
    """A product's summaries, all from one revision: every one, or those of an aspect or rating.

    `aspect=overall&rating=0` is the summary of all reviews. The list is empty before the first
    job, and for an aspect that nobody mentions. `state` and `due_since` say how fresh it is.
    """
    body = service.show_json(product_id, aspect=aspect, rating=rating)
    # The revision would not do: a product's state changes without it.
    tag = f'"{hashlib.sha256(body).hexdigest()[:32]}"'
    # What a browser has stored outlasts signing out, and takedowns.
    keeping = "no-store" if is_from_browser(request) else "private, no-cache"
    headers = {"ETag": tag, "Cache-Control": keeping}
    held = ",".join(request.headers.getlist("if-none-match")).split(",")
    if {tag, "*"} & {each.strip().removeprefix("W/") for each in held}:
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type="application/json")


# After the routes above, whose paths this one would take for ids.
@router.get(PRODUCT)
def get_product(product_id: ProductId, service: Service) -> Product:
    """A product and its freshness, with only the summary of all its reviews."""
    return service.show(product_id, aspect="overall", rating=0)


@router.get("/changes")
def list_changes(
    service: Service,
    after: given.ChangeCursor = None,
    limit: Annotated[int, Query(ge=1, le=1000, description="At most this many.")] = 1000,
) -> ChangePage:
    """The products whose published rows have changed, in order. A reader misses none."""
    changes = [Change.model_validate(each) for each in service.changes(after or 0, limit=limit)]
    return ChangePage(changes=changes, next_cursor=changes[-1].cursor if changes else after or 0)
