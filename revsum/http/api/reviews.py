"""Reviews coming in, and going out again."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from db.values import MAX_ID_LENGTH
from producer.limits import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from revsum import InputError, NotFoundError, Revsum
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

Erase = Annotated[bool, Query(description="Keep these reviews out of every later ingest.")]

router = APIRouter(tags=["Reviews"])


class Review(BaseModel):
    """Needs a text or a rating; a deletion needs just the two ids."""

    product_id: str = Field(max_length=MAX_ID_LENGTH)
    review_id: str | None = Field(None, max_length=MAX_ID_LENGTH)
    rating: float | None = Field(None, ge=1, le=5)
    title: str | None = Field(None, max_length=MAX_TITLE_LENGTH)
    text: str | None = Field(None, max_length=MAX_TEXT_LENGTH)
    pros: str | None = Field(None, description="Stored as a labelled part of the text.")
    cons: str | None = Field(None, description="Stored as a labelled part of the text.")
    category: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    product_name: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    version: str | None = Field(None, max_length=MAX_LABEL_LENGTH)
    created_at: str | None = Field(None, description="ISO 8601.")
    updated_at: str | None = Field(None, description="An older version never replaces a newer.")
    deleted: bool = False


class RejectedItem(BaseModel):
    index: int = Field(description="Its place in the array, from 0.")
    cause: str


class Ingested(BaseModel):
    """The counts from `added` to `rejected` sum to `read`."""

    read: int
    added: int
    changed: int
    unchanged: int
    duplicate: int
    skipped: int
    rejected: int
    deleted: int
    product_ids: list[str]
    skip_reasons: Mapping[str, int]
    unreadable: Mapping[str, int] = Field(description="Reviews stored without a field, by field.")
    rejections: list[RejectedItem]


class Deleted(BaseModel):
    deleted: list[str] = Field(description="The ids of the reviews that were removed.")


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
    product_id: ProductId, review_id: Annotated[str, Path()], service: Service, erase: Erase = False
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
