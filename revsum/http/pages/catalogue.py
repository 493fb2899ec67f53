"""The list of products."""

from fastapi import APIRouter, Request, Response

from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.pages.rendering import render
from revsum.http.parameters import Service

_PAGE = 25

router = APIRouter()


@router.get("/")
@router.get("/products")
def products_page(
    request: Request,
    service: Service,
    search: given.Search = "",
    state: given.State = None,
    cursor: given.Cursor = None,
) -> Response:
    found = service.products(search, state=state, after=cursors.id_in(cursor), limit=_PAGE + 1)
    products, following = cursors.cut(found, _PAGE, lambda each: each.product_id)
    view = {"search": search, "state": state, "cursor": cursor, "following": following}
    return render(request, "products.html", 200, products=products, **view)
