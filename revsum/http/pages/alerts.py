"""The alerts, and each one's reviews."""

from typing import Annotated, Literal
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from revsum import AlertKind
from revsum.http.pages import pieces
from revsum.http.pages.paging import Page
from revsum.http.pages.rendering import render
from revsum.http.parameters import OrNone, Service

_Tab = Literal["open", "safety", "rising", "acknowledged"]
_TABS: dict[_Tab, tuple[AlertKind | None, bool]] = {
    "open": (None, False),
    "safety": ("safety", False),
    "rising": ("rising", False),
    "acknowledged": (None, True),
}

router = APIRouter()


@router.get("/alerts")
def alerts_page(
    request: Request,
    service: Service,
    show: Annotated[_Tab | None, OrNone, Query()] = None,
    product: str = "",
) -> Response:
    page, products, show = Page.asked(request), [product] if product else [], show or "open"
    counts = service.alert_counts(*products)
    totals = {
        tab: sum(e.count for e in counts if kind in (None, e.kind) and e.is_acknowledged == is_seen)
        for tab, (kind, is_seen) in _TABS.items()
    }
    kind, is_seen = _TABS[show]
    return render(
        request,
        "alerts.html",
        paging=page.of(totals[show]),
        alerts=service.alerts(
            *products, kind=kind, acknowledged=is_seen, offset=page.offset, limit=page.size
        ),
        totals=totals,
        show=show,
        product=product,
        query=urlencode({"show": show, "product": product, "page": page.number}),
    )


@router.get("/alerts/{alert_id}")
def alert_page(alert_id: str, request: Request, service: Service) -> Response:
    page = Page.asked(request)
    found = service.alert(alert_id, offset=page.offset, limit=page.size)
    return render(
        request,
        "alert.html",
        alert=found.alert,
        reviews=[pieces.card(each, each.text, [each]) for each in found.reviews],
        paging=page.of(found.total),
    )


@router.post("/alerts/{alert_id}/acknowledge")
def acknowledge_from_page(
    alert_id: str,
    service: Service,
    undo: Annotated[bool, Form()] = False,
    review_count: Annotated[int | None, Form()] = None,
    back: Annotated[str, Form()] = "",
) -> Response:
    """`back` is the query of the list that the form was in."""
    alert = service.acknowledge(alert_id, undo=undo, review_count=review_count)
    address = f"/alerts?{urlencode(parse_qsl(back))}" if back else f"/alerts/{alert.alert_id}"
    return RedirectResponse(address, 303)
