"""What would be published, beside what is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from db.drafts import Rehearsal, SummaryVersion

TextChange = Literal["changed", "same", "gained", "lost", "pinned", "textless"]


@dataclass(frozen=True, kw_only=True, slots=True)
class SummaryDiff:
    aspect: str
    rating: int
    change: TextChange
    """What becomes of its text. `pinned` is held by its pin; `textless` has none, either way."""
    published: SummaryVersion | None
    """None where there is no such summary."""
    draft: SummaryVersion | None


@dataclass(frozen=True, kw_only=True, slots=True)
class ProductDiff:
    product_id: str
    product_name: str | None
    aspects_added: tuple[str, ...]
    aspects_removed: tuple[str, ...]
    summaries: tuple[SummaryDiff, ...]

    @property
    def is_changed(self) -> bool:
        """In a text, or in which aspects it has."""
        is_reworded = any(each.change in ("changed", "gained", "lost") for each in self.summaries)
        return is_reworded or bool(self.aspects_added or self.aspects_removed)


@dataclass(frozen=True, kw_only=True, slots=True)
class DiffTotals:
    products: int
    products_changed: int
    changed: int
    """This and the next four count summaries, by what becomes of their text."""
    same: int
    gained: int
    lost: int
    pinned: int
    aspects_added: int
    aspects_removed: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Diff:
    products: tuple[ProductDiff, ...]
    failed: Mapping[str, str]
    """The cause, for each product that could not be drafted."""
    totals: DiffTotals


def compare(product_id: str, rehearsal: Rehearsal) -> ProductDiff:
    name, published, draft = rehearsal
    before, after = ({aspect for aspect, _ in each} - {"overall"} for each in (published, draft))
    groups = sorted({*published, *draft}, key=lambda group: (group[0] != "overall", group))
    return ProductDiff(
        product_id=product_id,
        product_name=name,
        aspects_added=tuple(sorted(after - before)),
        aspects_removed=tuple(sorted(before - after)),
        summaries=tuple(
            SummaryDiff(
                aspect=group[0],
                rating=group[1],
                change=_change(published.get(group), draft.get(group)),
                published=published.get(group),
                draft=draft.get(group),
            )
            for group in groups
        ),
    )


def totals_of(products: Sequence[ProductDiff]) -> DiffTotals:
    counts = Counter(each.change for product in products for each in product.summaries)
    return DiffTotals(
        products=len(products),
        products_changed=sum(each.is_changed for each in products),
        changed=counts["changed"],
        same=counts["same"],
        gained=counts["gained"],
        lost=counts["lost"],
        pinned=counts["pinned"],
        aspects_added=sum(len(each.aspects_added) for each in products),
        aspects_removed=sum(len(each.aspects_removed) for each in products),
    )


def _change(published: SummaryVersion | None, draft: SummaryVersion | None) -> TextChange:
    old, new = (each.text if each else None for each in (published, draft))
    if old is None:
        return "textless" if new is None else "gained"
    if new is None:
        return "lost"
    if old != new:
        return "changed"
    return "pinned" if draft and draft.pin else "same"
