"""The catalogue: its products, ranked or side by side."""

from typing import cast, get_args

from db import comparing, listing
from db.overviews import ProductOverview
from revsum.api.checks import (
    check_choice,
    check_page,
    checked_aspect,
    checked_id,
    is_text,
    no_product,
)
from revsum.api.reading import Reading
from revsum.errors import InputError, public_errors

MOST_COMPARED = 8


class Catalogue(Reading):
    @public_errors()
    def products(
        self,
        search: str = "",
        *,
        state: str | None = None,
        category: str | None = None,
        aspect: str | None = None,
        sort: str = "id",
        after: str | tuple[float | None, str] = "",
        offset: int = 0,
        limit: int = 100,
    ) -> list[ProductOverview]:
        """Products whose id, name or category holds `search`, and whose category is `category`.

        `sort` is `id`, `rating`, `reviews` or `complaints`. With an `aspect`, only the products
        whose reviews mention it are listed, and the sort is by those reviews.

        For the next page, `after` is the last product's id, or in a sorted list its
        `(sort_key, product_id)`. Unlike an `offset`, that holds while other products move.
        """
        check_choice("sort", sort, get_args(listing.Sort))
        check_page(offset, limit)
        key, product_id = (None, after) if isinstance(after, str) else after
        if product_id and (key is None) != (sort == "id"):
            wanted = "id" if sort == "id" else "(sort_key, product_id)"
            raise InputError(f"Sorted by {sort}, a list goes on after a product's {wanted}.")
        return listing.list_products(
            self._database,
            _selection(search, state, category, aspect),
            cast(listing.Sort, sort),
            after=(key, product_id and checked_id(product_id)),
            offset=offset,
            limit=limit,
        )

    @public_errors()
    def catalogue_totals(
        self,
        search: str = "",
        *,
        state: str | None = None,
        category: str | None = None,
        aspect: str | None = None,
    ) -> listing.CatalogueTotals:
        """How much `products` would list, and the categories and aspects to choose from."""
        return listing.read_totals(self._database, _selection(search, state, category, aspect))

    @public_errors()
    def compare(self, *product_ids: str) -> comparing.Comparison:
        """Up to eight products side by side: for each aspect, their praise and complaints."""
        distinct = list(dict.fromkeys(map(checked_id, product_ids)))
        if not 1 <= len(distinct) <= MOST_COMPARED:
            raise InputError(
                f"Choose 1 to {MOST_COMPARED} products to compare, not {len(distinct)}."
            )
        comparison = comparing.compare(self._database, distinct)
        found = {each.product_id for each in comparison.products}
        if missing := [each for each in distinct if each not in found]:
            raise no_product(missing[0])
        return comparison


def _selection(
    search: str, state: str | None, category: str | None, aspect: str | None
) -> listing.Selection:
    if not is_text(search):
        raise InputError("The search holds a character that no id, name or category can have.")
    if not is_text(category or ""):
        raise InputError("The category holds a character that none can have.")
    return listing.Selection(
        search=search.strip(),
        state=state,
        category=(category or "").strip() or None,
        aspect=checked_aspect((aspect or "").strip() or "overall"),
    )
