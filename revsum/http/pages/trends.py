"""A product's trend, with its figures."""

from fastapi import APIRouter, Request, Response

from revsum.http import parameters as given
from revsum.http.ids import PRODUCT
from revsum.http.pages.paging import Page
from revsum.http.pages.rendering import render
from revsum.http.pages.trend_chart import MOST_PERIODS, chart_of
from revsum.http.parameters import ProductId, Service

router = APIRouter()


@router.get(PRODUCT + "/trends")
def trends_page(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    by: given.By = None,
) -> Response:
    aspect, page = (aspect or "overall").lower(), Page.asked(request, MOST_PERIODS)
    trend = service.trends(product_id, aspect=aspect, by=by)
    paging = page.of(len(trend.periods))
    shown = trend.periods[::-1][page.offset : page.offset + page.size][::-1]
    chart = chart_of(shown, aspect)
    return render(request, "trends.html", trend=trend, aspect=aspect, chart=chart, paging=paging)
