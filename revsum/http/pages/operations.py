"""The queue, its workers and its failures, and what the shop has hidden or pinned."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from revsum import DatabaseError, NotFoundError, Revsum
from revsum.http.pages import links
from revsum.http.pages.paging import Page, Paging
from revsum.http.pages.rendering import render
from revsum.http.parameters import Service
from revsum.http.problems import explain

T = TypeVar("T")

REFRESH_SECONDS = 15
_EDITS_A_PAGE = 10

router = APIRouter()


@router.get("/operations")
def operations_page(
    request: Request,
    service: Service,
    paused: bool = False,
    traceback: str | None = None,
    requeued: Annotated[int | None, Query(ge=0, le=2**31)] = None,
    lifted: Literal["hide", "pin"] | None = None,
) -> Response:
    """It reloads itself unless paused, so it must have no field to type in."""
    page = Page.asked(request, name="failures", anchor="failures")
    try:
        queue = service.status()
        hides, hide_paging = _page_of(request, "hides", service.hidden())
        pins, pin_paging = _page_of(request, "pins", service.pins())
        names = _names(service, {e.product_id for e in hides} | {e.product_id for e in pins})
        failures = service.failed(offset=page.offset, limit=page.size)
    except DatabaseError as error:
        # A page that is left open comes back with the database.
        response = explain(request, error)
        if not paused:
            response.headers["Refresh"] = str(REFRESH_SECONDS)
        return response

    def again(**changes: object) -> str:
        return links.changed(
            request, **dict.fromkeys(("requeued", "lifted", "traceback")) | changes
        )

    return render(
        request,
        "operations.html",
        now=datetime.now(UTC),
        again=again,
        paused=paused,
        refresh_seconds=REFRESH_SECONDS,
        database=service.database_name,
        queue=queue,
        failures=failures,
        failure_paging=page.of(queue.failed),
        opened=traceback,
        hides=hides,
        hide_paging=hide_paging,
        pins=pins,
        pin_paging=pin_paging,
        names=names,
        requeued=requeued,
        lifted=lifted,
    )


@router.post("/operations/requeue")
def requeue_from_page(
    service: Service,
    product_id: Annotated[str | None, Form()] = None,
    failed: Annotated[bool, Form()] = False,
    paused: bool = False,
) -> Response:
    requeued = service.requeue(*[product_id] if product_id else [], failed=failed)
    return _back(paused, requeued=len(requeued))


@router.post("/operations/unhide")
def unhide_from_operations(
    service: Service,
    product_id: Annotated[str, Form()],
    aspect: Annotated[str | None, Form()] = None,
    review_id: Annotated[str | None, Form()] = None,
    paused: bool = False,
) -> Response:
    service.unhide(product_id, aspect=aspect, review_id=review_id)
    return _back(paused, lifted="hide")


@router.post("/operations/unpin")
def unpin_from_operations(
    service: Service,
    product_id: Annotated[str, Form()],
    aspect: Annotated[str, Form()],
    rating: Annotated[int, Form(ge=0, le=5)],
    paused: bool = False,
) -> Response:
    service.unpin(product_id, aspect=aspect, rating=rating)
    return _back(paused, lifted="pin")


def _back(paused: bool, **notice: object) -> Response:
    return RedirectResponse(
        links.to("/operations", paused="true" if paused else None, **notice), 303
    )


def _page_of(request: Request, name: str, items: Sequence[T]) -> tuple[Sequence[T], Paging]:
    page = Page.asked(request, _EDITS_A_PAGE, name, anchor=name)
    return items[page.offset : page.offset + page.size], page.of(len(items))


def _names(service: Revsum, product_ids: Iterable[str]) -> dict[str, str | None]:
    """Of those that exist: a hide outlasts its product."""
    names = {}
    for product_id in product_ids:
        with suppress(NotFoundError):
            names[product_id] = service.show(product_id, aspect="overall", rating=0).name
    return names
