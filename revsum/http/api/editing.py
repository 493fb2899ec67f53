"""History, pins and the shop's edits."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field, JsonValue

from db.editing.history import EarlierText
from db.editing.leaving_out import Sentence
from db.editing.pinning import Pin
from db.editing.renaming import AspectEdit
from revsum import Revsum
from revsum.api.editing import MAX_PINNED_LENGTH
from revsum.http import parameters as given
from revsum.http.api.operations import Order
from revsum.http.ids import PRODUCT
from revsum.http.parameters import ProductId, Service

router = APIRouter(tags=["Editing"])


def _example(**order: JsonValue) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [order]})


class SummaryOrder(Order):
    """Names one summary: by default that of all reviews."""

    model_config = _example(aspect="overall", rating=0)

    aspect: str | None = Field(None, description="An aspect's name. By default `overall`.")
    rating: int = Field(0, ge=0, le=5, description="1 to 5 stars, or 0 for all ratings together.")


class PinOrder(SummaryOrder):
    """Has either a text or a revision."""

    model_config = _example(text="Owners like the sharp screen.")

    text: str | None = Field(
        None, description=f"Your own words: plain text of up to {MAX_PINNED_LENGTH:,} characters."
    )
    revision: int | None = Field(None, description="Pin the text that the summary had then.")


class SentenceOrder(SummaryOrder):
    model_config = _example(sentence=0)

    sentence: str | int = Field(
        description="Its `id`, its words, or its `position`, which an update may give to another."
    )


class AspectOrder(Order):
    model_config = _example(aspect="battery")

    aspect: str = Field(description="An aspect's name.")


class RenameOrder(AspectOrder):
    model_config = _example(aspect="battery", name="battery life")

    name: str = Field(description="Up to 60 characters. Another aspect's name merges the two.")


class History(BaseModel):
    history: list[EarlierText] = Field(description="Newest first.")


class Pins(BaseModel):
    pins: list[Pin] = Field(description="In order of product, aspect and rating.")


class Sentences(BaseModel):
    sentences: list[Sentence] = Field(description="In order. None while the summary is hidden.")


class Aspects(BaseModel):
    aspects: list[str] = Field(description="The names that the next job publishes under.")
    edits: list[AspectEdit] = Field(description="The renames, merges and drops behind them.")


@router.get(PRODUCT + "/history")
def get_history(
    product_id: ProductId,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
) -> History:
    """The product's earlier texts, less those that are hidden or were taken down."""
    return History(history=service.history(product_id, aspect=aspect, rating=rating))


@router.get(PRODUCT + "/sentences")
def get_sentences(
    product_id: ProductId,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
) -> Sentences:
    """The sentences that were written for one summary, with those that are left out."""
    return Sentences(sentences=service.sentences(product_id, aspect=aspect, rating=rating or 0))


@router.post(PRODUCT + "/leave-out")
def leave_out(product_id: ProductId, order: SentenceOrder, service: Service) -> Sentences:
    """Keep one sentence out of a summary, at once and after updates."""
    service.leave_out(product_id, **order.model_dump())
    return get_sentences(product_id, service, order.aspect, order.rating)


@router.post(PRODUCT + "/put-back")
def put_back(product_id: ProductId, order: SentenceOrder, service: Service) -> Sentences:
    """Publish a sentence that was left out, at once."""
    service.put_back(product_id, **order.model_dump())
    return get_sentences(product_id, service, order.aspect, order.rating)


@router.get("/pins")
def list_pins(
    service: Service,
    product_id: Annotated[str | None, Query(description="Only this product's.")] = None,
) -> Pins:
    """The pinned summaries."""
    return Pins(pins=service.pins(product_id or None))


@router.post(PRODUCT + "/pin")
def pin(product_id: ProductId, order: PinOrder, service: Service) -> Pins:
    """Hold a summary at your own words or an earlier text. Answers with the product's pins."""
    service.pin(product_id, **order.model_dump())
    return Pins(pins=service.pins(product_id))


@router.post(PRODUCT + "/unpin")
def unpin(product_id: ProductId, order: SummaryOrder, service: Service) -> Pins:
    """Publish the machine's latest text again, at once. Answers with the product's pins."""
    service.unpin(product_id, **order.model_dump())
    return Pins(pins=service.pins(product_id))


@router.get(PRODUCT + "/aspects")
def get_aspects(product_id: ProductId, service: Service) -> Aspects:
    """The product's aspects, and the shop's edits to them."""
    return _aspects(service, product_id)


@router.post(PRODUCT + "/aspects/rename")
def rename_aspect(product_id: ProductId, order: RenameOrder, service: Service) -> Aspects:
    """Rename an aspect, or merge it into another. The next job publishes the change."""
    service.rename_aspect(product_id, order.aspect, order.name)
    return _aspects(service, product_id)


@router.post(PRODUCT + "/aspects/restore")
def restore_aspect(product_id: ProductId, order: AspectOrder, service: Service) -> Aspects:
    """Undo an aspect's rename, merge or drop, from the next job on."""
    service.restore_aspect(product_id, order.aspect)
    return _aspects(service, product_id)


@router.post(PRODUCT + "/aspects/drop")
def drop_aspect(product_id: ProductId, order: AspectOrder, service: Service) -> Aspects:
    """Stop publishing an aspect, from the next job on."""
    service.drop_aspect(product_id, order.aspect)
    return _aspects(service, product_id)


def _aspects(service: Revsum, product_id: str) -> Aspects:
    names = [each.name for each in service.aspects(product_id)]
    return Aspects(aspects=names, edits=service.aspect_edits(product_id))
