"""The queue, its workers and its failures."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from revsum.http import cursors
from revsum.http.pages import links
from revsum.http.pages.rendering import render
from revsum.http.parameters import Cursor, Service

_PAGE = 25

router = APIRouter()


@router.get("/operations")
def operations_page(
    request: Request,
    service: Service,
    cursor: Cursor = None,
    requeued: Annotated[int | None, Query(ge=0, le=2**31)] = None,
) -> Response:
    found = service.failed(after=cursors.id_in(cursor), limit=_PAGE + 1)
    failures, following = cursors.cut(found, _PAGE, lambda each: each.product_id)
    return render(
        request,
        "operations.html",
        queue=service.status(),
        failures=failures,
        cursor=cursor,
        following=following,
        requeued=requeued,
    )


@router.post("/operations/requeue")
def requeue_from_page(
    service: Service,
    product_id: Annotated[str | None, Form()] = None,
    failed: Annotated[bool, Form()] = False,
) -> Response:
    requeued = service.requeue(*[product_id] if product_id else [], failed=failed)
    return RedirectResponse(links.to("/operations", requeued=len(requeued)), 303)
