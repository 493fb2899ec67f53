"""Products side by side, by aspect."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from pydantic import with_config

from db.connection import Database
from db.overviews import ProductOverview, overviews, top_points
from db.tables import products, summaries

_COUNTS = ("review_count", "positive_count", "negative_count", "mean_rating")


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class AspectStanding:
    """What one product's reviews say of one aspect."""

    product_id: str
    """The product."""
    review_count: int = 0
    """Its reviews that mention the aspect. 0 also if the aspect is not one of the product's."""
    positive_count: int = 0
    """Those that praise it."""
    negative_count: int = 0
    """Those that complain. One review can count on both sides."""
    mean_rating: float | None = None
    """Of the reviews that mention it. Null if none is rated."""
    top_praise: str | None = None
    """The first key point that praises it, if there is one."""
    top_complaint: str | None = None
    """The first key point that complains of it, if there is one."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class ComparedAspect:
    aspect: str
    """Its name. Products share an aspect only if they have it under one name."""
    products: tuple[AspectStanding, ...]
    """One for each product, in the order asked for."""


@with_config(use_attribute_docstrings=True)
@dataclass(frozen=True, kw_only=True, slots=True)
class Comparison:
    products: tuple[ProductOverview, ...]
    """In the order asked for."""
    aspects: tuple[ComparedAspect, ...]
    """Those that most of the products have come first, and then the most mentioned."""


def compare(database: Database, product_ids: Sequence[str]) -> Comparison:
    """Leaves out the products that are not there."""
    chosen = sa.select(products.c.product_id).where(products.c.product_id.in_(product_ids))
    query = sa.select(*summaries.c["aspect", "product_id", *_COUNTS], *top_points(summaries)).where(
        summaries.c.product_id.in_(product_ids),
        summaries.c.aspect != "overall",
        summaries.c.rating == 0,
    )
    said: defaultdict[str, dict[str, AspectStanding]] = defaultdict(dict)
    with database.read() as connection:
        found = overviews(connection, chosen.subquery(), "overall")
        for row in map(dict, connection.execute(query).mappings()):
            said[row.pop("aspect")].update({row["product_id"]: AspectStanding(**row)})
    found.sort(key=lambda each: product_ids.index(each.product_id))
    unsaid = {each.product_id: AspectStanding(product_id=each.product_id) for each in found}

    def weight(aspect: str) -> tuple[int, int, str]:
        mentions = [each.review_count for each in said[aspect].values()]
        return -len(mentions), -sum(mentions), aspect

    return Comparison(
        products=tuple(found),
        aspects=tuple(
            ComparedAspect(aspect=aspect, products=tuple((unsaid | said[aspect]).values()))
            for aspect in sorted(said, key=weight)
        ),
    )
