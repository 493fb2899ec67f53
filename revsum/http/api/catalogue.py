"""The catalogue."""

from fastapi import APIRouter
from pydantic import BaseModel

from revsum import ProductOverview
from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.parameters import Service

router = APIRouter(tags=["Catalogue"])


class ProductPage(BaseModel):
    products: list[ProductOverview]
    next_cursor: str | None


@router.get("/products")
def list_products(
    service: Service,
    search: given.Search = "",
    state: given.State = None,
    cursor: given.Cursor = None,
    limit: given.Limit = 50,
) -> ProductPage:
    """Products in order of id, each with its overall summary and its freshness."""
    found = service.products(search, state=state, after=cursors.id_in(cursor), limit=limit + 1)
    products, following = cursors.cut(found, limit, lambda each: each.product_id)
    return ProductPage(products=products, next_cursor=following)
