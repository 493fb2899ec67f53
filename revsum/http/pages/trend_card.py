"""A product's trend, as a card for its page and as a page of its own."""

from collections.abc import Sequence
from functools import partial

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from db.trends import ENOUGH_REVIEWS, Period, Trend
from revsum import NotFoundError, Revsum
from revsum.http import parameters as given
from revsum.http.api.alerts import By
from revsum.http.ids import PRODUCT, in_path
from revsum.http.pages import links, trend_chart
from revsum.http.pages.paging import Page
from revsum.http.pages.rendering import render
from revsum.http.parameters import ProductId, Service

_PERIODS = 90

router = APIRouter()


def trend_card(request: Request, service: Revsum, product_id: str, aspect: str) -> Markup:
    """Empty for an aspect that the product lacks."""
    try:
        trend = service.trends(product_id, aspect=aspect)
    except NotFoundError:
        return Markup()
    view = _view(trend, trend.periods[-_PERIODS:], aspect)
    return Markup(bytes(render(request, "trend_card.html", 200, **view).body).decode())


@router.get(PRODUCT + "/trends")
def trends_page(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    by: By = None,
) -> Response:
    aspect, page = (aspect or "overall").lower(), Page.asked(request, _PERIODS)
    trend = service.trends(product_id, aspect=aspect, by=by)
    paging = page.of(len(trend.periods))
    shown = trend.periods[::-1][page.offset : page.offset + page.size][::-1]
    return render(request, "trends.html", 200, paging=paging, **_view(trend, shown, aspect))


def trends_link(product_id: str, aspect: str, by: str | None = None) -> str:
    named = None if aspect == "overall" else aspect
    return links.to(f"/products/{in_path(product_id)}/trends", aspect=named, by=by)


def _view(trend: Trend, periods: Sequence[Period], aspect: str) -> dict[str, object]:
    return {
        "trend": trend,
        "aspect": aspect,
        "chart": trend_chart.chart_of(periods, aspect) if periods else None,
        "layout": trend_chart,
        "enough": ENOUGH_REVIEWS,
        "link": partial(trends_link, trend.product_id),
    }
