"""Reviews coming in, and going out again."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from db.values import MAX_ID_LENGTH
from producer.limits import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from revsum import InputError, NotFoundError, Revsum
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

ReviewId = Annotated[str, Path(description="Percent-encoded.", examples=["t001"])]
Erase = Annotated[bool, Query(description="Keep these reviews out of every later ingest.")]

router = APIRouter(tags=["Reviews"])


class _Described(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Review(_Described):
    """Needs a text or a rating; a deletion needs just the two ids."""

    product_id: str = Field(max_length=MAX_ID_LENGTH)
    """The shop's id of the product. A new id makes a new product."""
    review_id: str | None = Field(None, max_length=MAX_ID_LENGTH)
    """Unique within the product. With none, one is made from the review's content."""
    rating: float | None = Field(None, ge=1, le=5)
    """Stars, which may be fractional."""
    title: str | None = Field(None, max_length=MAX_TITLE_LENGTH)
    """The review's headline."""
    text: str | None = Field(None, max_length=MAX_TEXT_LENGTH)
    """The review's words. Markup is removed."""
    pros: str | None = None
    """Stored as a labelled part of the text."""
    cons: str | None = None
    """Stored as a labelled part of the text."""
    category: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    """The product's category."""
    product_name: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    """The product's name."""
    version: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    """The version of the product that was reviewed."""
    created_at: str | None = None
    """When it was written, in ISO 8601."""
    updated_at: str | None = None
    """When it was last edited. An older version never replaces a newer."""
    deleted: bool = False
    """Remove the stored review of this id."""


class RejectedItem(_Described):
    index: int
    """Its place in the array, from 0."""
    cause: str
    """What is wrong with it."""


class Ingested(_Described):
    """The counts from `added` to `rejected` sum to `read`."""

    read: int
    """The items in the array."""
    added: int
    """Those that were new reviews."""
    changed: int
    """Those that edited or removed a stored review."""
    unchanged: int
    """Those that were stored already, just as they are."""
    duplicate: int
    """Those that gave way to another item for the same review."""
    skipped: int
    """Those that were left out for one of the `skip_reasons`."""
    rejected: int
    """Those that could not be read: see `rejections`."""
    deleted: int
    """The stored reviews that were removed."""
    product_ids: list[str]
    """The products that the items belong to."""
    skip_reasons: Mapping[str, int]
    """How many were skipped, by reason."""
    unreadable: Mapping[str, int]
    """How many were stored without an optional field that could not be read, by field."""
    rejections: list[RejectedItem]
    """Each rejected item, with its cause."""


class Deleted(_Described):
    deleted: list[str]
    """The ids of the reviews that were removed."""


# `Review` only describes the body. Ingest checks each item, so one bad item does not fail the rest.
_EXAMPLE = {"product_id": "demo-tablet", "review_id": "r1", "rating": 5, "text": "A sharp screen."}
_BODY = {"schema": {"type": "array", "items": Review.model_json_schema()}, "example": [_EXAMPLE]}


@router.post(
    "/reviews",
    status_code=202,
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
)
async def post_reviews(request: Request, service: Service) -> Ingested:
    """Store new, edited and deleted reviews, and queue their products.

    The answer comes once they are committed. Sending the same body again changes nothing.
    """
    most = request.app.state.settings.max_batch_reviews
    return await run_in_threadpool(_ingest, service, await request.body(), most)


@router.delete(PRODUCT + "/reviews/{review_id:id}")
def delete_review(
    product_id: ProductId, review_id: ReviewId, service: Service, erase: Erase = False
) -> Deleted:
    """Remove a review, and its words from the summaries, at once."""
    deleted = service.delete(product_id, review_id, erase=erase)
    if not (deleted or erase):
        raise NotFoundError(f"{product_id!r} has no review {review_id!r}. Check the ids.")
    return Deleted(deleted=deleted)


@router.delete(PRODUCT)
def delete_product(product_id: ProductId, service: Service, erase: Erase = False) -> Deleted:
    """Remove a product with its reviews and summaries."""
    if not (deleted := service.delete(product_id, erase=erase)):
        raise NotFoundError(f"There is no product {product_id!r}. Ids are case-sensitive.")
    return Deleted(deleted=deleted)


def _ingest(service: Revsum, body: bytes, most: int) -> Ingested:
    records = _parse(body)
    if len(records) > most:
        raise HTTPException(
            413, f"{len(records):,} reviews are over the limit of {most:,}. Send them in parts."
        )
    report = service.ingest_records(records)
    rejections = [RejectedItem(index=each.line - 1, cause=each.cause) for each in report.rejections]
    return Ingested(**vars(report) | {"rejections": rejections})


def _parse(body: bytes) -> list[Any]:
    try:
        records = json.loads(body, strict=False)
    except UnicodeError:
        raise InputError("The body is not UTF-8 text. Send it uncompressed, as UTF-8.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"The body is not valid JSON: {error}. Send one array.") from None
    except (ValueError, RecursionError):
        raise InputError("The JSON has a number too long, or is nested too deep.") from None
    if not isinstance(records, list):
        raise InputError("The body must be a JSON array of reviews, even for one: [{...}]")
    return records
