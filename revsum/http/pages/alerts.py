"""The alerts, each one's reviews, and the notice of them on a product's page."""

from typing import Annotated, Literal
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from db.alerts import AlertKind, AlertReview
from revsum import Revsum
from revsum.alert_wording import rates
from revsum.http.pages import trend_card
from revsum.http.pages.paging import Page
from revsum.http.pages.pieces import Piece, excerpt
from revsum.http.pages.rendering import render
from revsum.http.parameters import Service

_Tab = Literal["open", "safety", "rising", "acknowledged"]
_TABS: dict[_Tab, tuple[AlertKind | None, bool]] = {
    "open": (None, False),
    "safety": ("safety", False),
    "rising": ("rising", False),
    "acknowledged": (None, True),
}
_IN_A_NOTICE = 3

router = APIRouter()
router.include_router(trend_card.router)


def alert_notice(request: Request, service: Revsum, product_id: str) -> Markup:
    """Empty if the product has no open alert."""
    alerts = service.alerts(product_id, acknowledged=False)
    if not alerts:
        return Markup()
    notice = render(request, "alert_notice.html", alerts=alerts, most=_IN_A_NOTICE, rates=rates)
    return Markup(bytes(notice.body).decode())


@router.get("/alerts")
def alerts_page(
    request: Request, service: Service, show: _Tab | Literal[""] = "", product: str = ""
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
        rates=rates,
    )


@router.get("/alerts/{alert_id}")
def alert_page(alert_id: str, request: Request, service: Service) -> Response:
    page = Page.asked(request)
    found = service.alert(alert_id, offset=page.offset, limit=page.size)
    return render(
        request,
        "alert.html",
        alert=found.alert,
        reviews=[(each, whole := _marked(each), excerpt(whole)) for each in found.reviews],
        paging=page.of(found.total),
        rates=rates,
        trends_link=trend_card.trends_link,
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


def _marked(review: AlertReview) -> list[Piece]:
    text, start, end = review.text, review.start_char, review.end_char
    return [Piece(text[:start]), Piece(text[start:end], is_marked=True), Piece(text[end:])]
