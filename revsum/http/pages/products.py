"""One product."""

from collections.abc import Iterable
from functools import partial

from fastapi import APIRouter, Request, Response

from revsum import Hide, NotFoundError, Revsum, Trend
from revsum.http import parameters as given
from revsum.http.ids import PRODUCT, in_path
from revsum.http.pages import links, pieces
from revsum.http.pages.rendering import render
from revsum.http.pages.trend_chart import MOST_PERIODS, chart_of
from revsum.http.parameters import ProductId, Service

router = APIRouter()


@router.get(PRODUCT)
def product_page(
    product_id: ProductId,
    request: Request,
    service: Service,
    aspect: given.Aspect = None,
    rating: given.Rating = None,
) -> Response:
    product = service.show(product_id)
    aspect, rating = (aspect or "overall").lower(), rating or 0
    aspects = [s for s in product.summaries if s.aspect != "overall" and s.rating == rating]
    trend = _trend(service, product_id, aspect) if product.summaries else None
    return render(
        request,
        "product.html",
        product=product,
        aspect=aspect,
        rating=rating,
        summary=product.summary(aspect, rating),
        aspects=sorted(aspects, key=lambda each: -each.review_count),
        hide=hide_covering(service.hidden(product_id), aspect),
        retry=next(iter(service.retries(product_id)), None) if product.state == "due" else None,
        alerts=service.alerts(product_id, acknowledged=False),
        trend=trend,
        chart=trend and chart_of(trend.periods[-MOST_PERIODS:], aspect),
        has_block=bool(request.app.state.settings.origins),
        sentences=pieces.sentences,
        edit_link=partial(edit_link, product_id),
    )


def _trend(service: Revsum, product_id: str, aspect: str) -> Trend | None:
    try:
        return service.trends(product_id, aspect=aspect)
    except NotFoundError:
        return None


def hide_covering(hides: Iterable[Hide], aspect: str) -> Hide | None:
    found = (each for each in hides if not each.review_id and each.aspect in (None, aspect))
    return next(found, None)


def edit_link(product_id: str, aspect: str = "overall", rating: int = 0, done: str = "") -> str:
    named = None if aspect == "overall" else aspect
    path = f"/products/{in_path(product_id)}/edit"
    return links.to(path, aspect=named, rating=rating or None, done=done)
