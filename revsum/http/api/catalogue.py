"""The catalogue."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from revsum import CatalogueTotals, Comparison, ProductOverview
from revsum.api.catalogue import MOST_COMPARED
from revsum.http import cursors
from revsum.http import parameters as given
from revsum.http.parameters import Service

router = APIRouter(tags=["Catalogue"])


class ProductPage(BaseModel):
    products: list[ProductOverview] = Field(description="This page's products.")
    next_cursor: cursors.Next
    total: int | None = Field(description="The products on all pages. Given on the first only.")


@router.get("/products")
def list_products(
    service: Service,
    search: given.Search = "",
    state: given.State = None,
    category: given.Category = None,
    aspect: given.ListedAspect = None,
    sort: given.Sort = None,
    cursor: given.Cursor = None,
    limit: given.Limit = 50,
) -> ProductPage:
    """Products, each with its overall summary and its freshness.

    A cursor holds its place while products come, go and move. Only a product that itself moves
    across it is missed, or listed twice.
    """
    chosen = {"state": state, "category": category, "aspect": aspect}
    sort = sort or "id"
    after = cursors.id_in(cursor) if sort == "id" else cursors.rank_in(cursor, sort)
    found = service.products(search, **chosen, sort=sort, after=after, offset=0, limit=limit + 1)
    products, following = cursors.cut(
        found,
        limit,
        lambda each: each.product_id if sort == "id" else (sort, each.sort_key, each.product_id),
    )
    total = None if cursor else service.catalogue_totals(search, **chosen).product_count
    return ProductPage(products=products, next_cursor=following, total=total)


@router.get("/catalogue")
def get_catalogue_totals(
    service: Service,
    search: given.Search = "",
    state: given.State = None,
    category: given.Category = None,
    aspect: given.ListedAspect = None,
) -> CatalogueTotals:
    """How much `/products` would list, and the categories and aspects to choose from."""
    return service.catalogue_totals(search, state=state, category=category, aspect=aspect)


@router.get("/compare")
def compare_products(
    service: Service,
    product: Annotated[
        list[str],
        Query(
            description=f"A product's id. Repeat it for each, up to {MOST_COMPARED}.",
            examples=[["demo-tablet", "demo-laptop"]],
        ),
    ],
) -> Comparison:
    """Products side by side: for each aspect, their praise and complaints."""
    return service.compare(*product)
