"""Operating: the queue, failures and hides."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from revsum import Failure, Hide, InputError, Retry, Status
from revsum.http import cursors
from revsum.http.ids import PRODUCT
from revsum.http.parameters import Cursor, Limit, ProductId, Service

_SCOPE: dict[str, Any] = {"review_id": "t003"}

router = APIRouter(tags=["Operations"])


class Order(BaseModel):
    # A misspelt `review_id` would otherwise hide the whole product.
    model_config = ConfigDict(extra="forbid")


class RequeueOrder(Order):
    """Give at least one of `product_ids`, `failed` and `outdated`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"product_ids": ["demo-tablet"]}]})

    product_ids: list[str] = Field([], max_length=10_000, description="The products to queue.")
    failed: bool = Field(False, description="Also those that have used up their attempts.")
    outdated: bool = Field(False, description="Also those summarised by other models.")
    limit: int | None = Field(
        None, ge=1, le=2**31, description="At most this many; by default all."
    )


class UnhideOrder(Order):
    """With neither an aspect nor a review, it covers the whole product."""

    model_config = ConfigDict(json_schema_extra={"examples": [_SCOPE]})

    aspect: str | None = Field(None, description="Covers this aspect's texts only.")
    review_id: str | None = Field(None, description="Covers this review's words only.")


class HideOrder(UnhideOrder):
    """With neither an aspect nor a review, it covers the whole product."""

    model_config = ConfigDict(json_schema_extra={"examples": [{**_SCOPE, "reason": "Disputed."}]})

    reason: str = Field(min_length=1, max_length=1000, description="For whoever finds it later.")


class FailurePage(BaseModel):
    failed: list[Failure] = Field(description="In order of id.")
    next_cursor: cursors.Next


class RetryPage(BaseModel):
    retries: list[Retry] = Field(description="In order of id.")
    next_cursor: cursors.Next


class Requeued(BaseModel):
    requeued: list[str] = Field(description="The ids of the products that were queued.")


class Hides(BaseModel):
    hidden: list[Hide] = Field(description="The hides that are in force.")


@router.get("/status")
def get_status(service: Service) -> Status:
    """Products by state, live workers, running jobs and failed attempts."""
    return service.status()


@router.get("/failed")
def list_failed(service: Service, cursor: Cursor = None, limit: Limit = 50) -> FailurePage:
    """The products that have used up their attempts, with the last job's error."""
    found = service.failed(after=cursors.id_in(cursor), limit=limit + 1)
    failed, following = cursors.cut(found, limit, lambda each: each.product_id)
    return FailurePage(failed=failed, next_cursor=following)


@router.get("/retries")
def list_retries(service: Service, cursor: Cursor = None, limit: Limit = 50) -> RetryPage:
    """The products that have failed an attempt, with its cause and the time of the next."""
    found = service.retries(after=cursors.id_in(cursor), limit=limit + 1)
    retries, following = cursors.cut(found, limit, lambda each: each.product_id)
    return RetryPage(retries=retries, next_cursor=following)


@router.post("/requeue")
def requeue(order: RequeueOrder, service: Service) -> Requeued:
    """Queue products to be summarised again, with fresh attempts."""
    if not (order.product_ids or order.failed or order.outdated):
        raise InputError("Give product_ids, or set failed or outdated to true.")
    which = order.model_dump(exclude={"product_ids"})
    return Requeued(requeued=service.requeue(*order.product_ids, **which))


@router.get("/hidden")
def list_hidden(service: Service) -> Hides:
    """Every hide, with its reason."""
    return Hides(hidden=service.hidden())


@router.post(PRODUCT + "/hide")
def hide(product_id: ProductId, order: HideOrder, service: Service) -> Hides:
    """Withhold the text of a product, an aspect or a review. Answers with the product's hides."""
    service.hide(product_id, **order.model_dump())
    return Hides(hidden=service.hidden(product_id))


@router.post(PRODUCT + "/unhide")
def unhide(product_id: ProductId, order: UnhideOrder, service: Service) -> Hides:
    """Lift the hide of exactly this scope. Summaries return with the product's next job."""
    service.unhide(product_id, **order.model_dump())
    return Hides(hidden=service.hidden(product_id))
