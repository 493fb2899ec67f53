"""The list of products, and some of them side by side."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from revsum.api.catalogue import MOST_COMPARED
from revsum.http import parameters as given
from revsum.http.pages.paging import Page
from revsum.http.pages.rendering import render
from revsum.http.parameters import Service

_Ids = Annotated[list[str], Query(default_factory=list)]

router = APIRouter()


@router.get("/")
@router.get("/products")
def products_page(
    request: Request,
    service: Service,
    compare: _Ids,
    search: given.Search = "",
    state: given.State = None,
    category: given.Category = None,
    aspect: given.ListedAspect = None,
    sort: given.Sort = None,
) -> Response:
    aspect = (aspect or "").strip().lower()
    chosen = {
        "state": state,
        "category": (category or "").strip() or None,
        "aspect": None if aspect in ("", "overall") else aspect,
    }
    page = Page.asked(request)
    totals = service.catalogue_totals(search, **chosen)
    paging = page.of(totals.product_count)
    # Asked for more than there are, a search would go on to the catalogue's end.
    limit = paging.last - page.offset
    products = service.products(
        search, **chosen, sort=sort or "id", after="", offset=page.offset, limit=limit
    )
    return render(
        request,
        "products.html",
        200,
        products=products,
        totals=totals,
        paging=paging,
        database=service.database_name,
        search=search,
        sort=sort or "id",
        compared=compare,
        **chosen,
    )


@router.get("/compare")
def comparison_page(request: Request, service: Service, product: _Ids) -> Response:
    comparison = service.compare(*product) if product else None
    return render(request, "compare.html", comparison=comparison, most=MOST_COMPARED)
