"""The pages on which an operator edits a product, and their forms."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from revsum import Revsum
from revsum.api.editing import MAX_PINNED_LENGTH
from revsum.http import parameters as given
from revsum.http.access import Role
from revsum.http.ids import PRODUCT
from revsum.http.pages.products import edit_link, hide_covering
from revsum.http.pages.rendering import render
from revsum.http.parameters import ProductId, Service

_MAX_REASON_LENGTH = 1000
_DONE = {
    "leave-out": "The sentence is left out.",
    "put-back": "The sentence is back.",
    "pin": "The text is pinned.",
    "unpin": "The text is no longer pinned.",
    "rename": "The aspect is changed. The next job publishes it.",
    "drop": "The aspect is dropped. The next job removes it.",
    "restore": "The aspect is restored. The next job publishes it.",
    "hide": "Hidden.",
    "unhide": "No longer hidden. Machine-generated text returns with the next job.",
}


async def _for_operators(request: Request) -> None:
    if request.state.role is not Role.OPERATOR:
        raise HTTPException(403, "This token only reads. To edit, sign in with REVSUM_API_TOKEN.")


router = APIRouter(dependencies=[Depends(_for_operators)])


class _Change(BaseModel):
    """`aspect` and `rating` name the summary that the page was showing."""

    action: Literal[
        "leave-out", "put-back", "pin", "unpin", "rename", "drop", "restore", "hide", "unhide"
    ]
    aspect: str = "overall"
    rating: int = 0
    sentence: str = ""
    text: str = ""
    revision: int | None = None
    subject: str = ""
    """The aspect to change or hide."""
    name: str = ""
    review_id: str = ""
    reason: str = Field("", max_length=_MAX_REASON_LENGTH)


@router.get(PRODUCT + "/edit")
def edit_page(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
    done: str = "",
) -> Response:
    product = service.show(product_id)
    aspect, rating = (aspect or "overall").lower(), rating or 0
    summary, hides = product.summary(aspect, rating), service.hidden(product_id)
    pins = service.pins(product_id)
    return render(
        request,
        "edit.html",
        product=product,
        aspect=aspect,
        rating=rating,
        summary=summary,
        sentences=service.sentences(product_id, aspect=aspect, rating=rating) if summary else [],
        history=service.history(product_id, aspect=aspect, rating=rating),
        pin=next((each for each in pins if (each.aspect, each.rating) == (aspect, rating)), None),
        names=[each.name for each in service.aspects(product_id)],
        edits=service.aspect_edits(product_id),
        hides=hides,
        hide=hide_covering(hides, aspect),
        done=_DONE.get(done),
        most_text=MAX_PINNED_LENGTH,
        most_reason=_MAX_REASON_LENGTH,
        edit_link=partial(edit_link, product_id),
    )


@router.get(PRODUCT + "/hide")
def hide_review_page(
    product_id: ProductId, request: Request, service: Service, review_id: str = ""
) -> Response:
    if not review_id:
        return RedirectResponse(f"{edit_link(product_id)}#hide", 303)
    found = service.reviews(product_id, review_id=review_id)
    hides = service.hidden(product_id)
    return render(
        request,
        "hide_review.html",
        product=service.show(product_id, aspect="overall", rating=0),
        review_id=review_id,
        review=next(iter(found.reviews), None),
        hide=next((each for each in hides if each.review_id == review_id), None),
        most_reason=_MAX_REASON_LENGTH,
        edit_link=partial(edit_link, product_id),
    )


@router.post(PRODUCT + "/edit")
def edit_from_page(
    product_id: ProductId, change: Annotated[_Change, Form()], service: Service
) -> Response:
    _make(change, service, product_id)
    back = edit_link(product_id, change.aspect, change.rating, done=change.action)
    return RedirectResponse(back, 303)


def _make(change: _Change, service: Revsum, product_id: str) -> None:
    aspect, rating = change.aspect, change.rating
    subject, review_id = change.subject or None, change.review_id or None
    match change.action:
        case "leave-out":
            service.leave_out(product_id, change.sentence, aspect=aspect, rating=rating)
        case "put-back":
            service.put_back(product_id, change.sentence, aspect=aspect, rating=rating)
        case "pin" if change.revision is None:
            service.pin(product_id, aspect=aspect, rating=rating, text=change.text)
        case "pin":
            service.pin(product_id, aspect=aspect, rating=rating, revision=change.revision)
        case "unpin":
            service.unpin(product_id, aspect=aspect, rating=rating)
        case "rename":
            service.rename_aspect(product_id, change.subject, change.name)
        case "drop":
            service.drop_aspect(product_id, change.subject)
        case "restore":
            service.restore_aspect(product_id, change.subject)
        case "hide":
            service.hide(product_id, reason=change.reason, aspect=subject, review_id=review_id)
        case "unhide":
            service.unhide(product_id, aspect=subject, review_id=review_id)
