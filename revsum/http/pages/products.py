"""One product."""

from collections.abc import Iterable
from functools import partial

from fastapi import APIRouter, Request, Response

from db.evidence import digest_of
from revsum import Hide
from revsum.http import parameters as given
from revsum.http.ids import PRODUCT, in_path
from revsum.http.pages import links, pieces
from revsum.http.pages.alerts import alert_notice
from revsum.http.pages.rendering import render
from revsum.http.pages.trend_card import trend_card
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
    return render(
        request,
        "product.html",
        product=product,
        aspect=aspect,
        rating=rating,
        summary=product.summary(aspect, rating),
        aspects=sorted(aspects, key=lambda each: -each.review_count),
        hide=hide_covering(service.hidden(product_id), aspect),
        alert_notice=alert_notice(request, service, product_id),
        trend_card=trend_card(request, service, product_id, aspect),
        has_block=bool(request.app.state.settings.origins),
        sentences=pieces.sentences,
        digest=digest_of,
        edit_link=partial(edit_link, product_id),
    )


def hide_covering(hides: Iterable[Hide], aspect: str) -> Hide | None:
    found = (each for each in hides if not each.review_id and each.aspect in (None, aspect))
    return next(found, None)


def edit_link(product_id: str, aspect: str = "overall", rating: int = 0, done: str = "") -> str:
    named = None if aspect == "overall" else aspect
    path = f"/products/{in_path(product_id)}/edit"
    return links.to(path, aspect=named, rating=rating or None, done=done)
