"""One product."""

from fastapi import APIRouter, Request, Response

from revsum.http import parameters as given
from revsum.http.ids import PRODUCT
from revsum.http.pages import pieces
from revsum.http.pages.rendering import render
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
    hides = [hide for hide in service.hidden(product_id) if not hide.review_id]
    return render(
        request,
        "product.html",
        product=product,
        aspect=aspect,
        rating=rating,
        summary=product.summary(aspect, rating),
        aspects=sorted(aspects, key=lambda each: -each.review_count),
        hide=next((hide for hide in hides if hide.aspect in (None, aspect)), None),
        sentences=pieces.sentences,
    )
