"""Reading: products, their summaries, the opinions behind those, and the change feed."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from revsum import Change, Product
from revsum.http import parameters as given
from revsum.http.access import is_from_browser
from revsum.http.etags import tagged
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

router = APIRouter(tags=["Summaries"])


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
    # What a browser has stored outlasts signing out, and takedowns.
    keeping = "no-store" if is_from_browser(request) else "private, no-cache"
    # The revision would not do for a tag: a product's state changes without it.
    return tagged(request, body, {"Cache-Control": keeping}, "application/json")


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
    changes = service.changes(after or 0, limit=limit)
    return ChangePage(changes=changes, next_cursor=changes[-1].cursor if changes else after or 0)
