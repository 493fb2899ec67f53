"""Remove reviews, and withhold text."""

from db import hiding, reading, removal
from revsum.api.checks import checked_aspect, checked_id
from revsum.api.reading import Reading
from revsum.errors import InputError, NotFoundError, public_errors


class Takedowns(Reading):
    @public_errors()
    def delete(self, product_id: str, *review_ids: str, erase: bool = False) -> list[str]:
        """Remove reviews, or with none named the product. Return the ids that were stored.

        With `erase`, no later ingest brings those reviews back.
        """
        product_id, *checked = map(checked_id, (product_id, *review_ids))
        if not review_ids:
            return removal.delete_product(self._database, product_id, erase=erase)
        found = removal.delete_reviews(self._database, product_id, checked, erase=erase)
        self._wake(min(len(found), 1))
        return found

    @public_errors()
    def hide(
        self,
        product_id: str,
        *,
        reason: str,
        aspect: str | None = None,
        review_id: str | None = None,
    ) -> None:
        """Withhold a product's or an aspect's text, or stop one review being quoted."""
        scope = _scope(aspect, review_id)
        if not (reason.strip() and " ".join(reason.split()).isprintable()):
            raise InputError("Give a reason, in plain text, for whoever finds the hide later.")
        product = self.show(product_id)
        if review_id and not reading.has_review(self._database, product_id, review_id):
            raise NotFoundError(f"{product_id!r} has no review {review_id!r}. Check the id.")
        names = {"overall", *(each.name for each in self.aspects(product_id))}
        names.update(summary.aspect for summary in product.summaries)
        if aspect and scope[0] not in names:
            raise NotFoundError(
                f"{product_id!r} has no aspect {aspect!r} (it has: {', '.join(sorted(names))})."
            )
        hiding.hide(self._database, product_id, *scope, reason)
        self._wake(1)

    @public_errors()
    def unhide(
        self, product_id: str, *, aspect: str | None = None, review_id: str | None = None
    ) -> None:
        """Lift the hide of exactly this scope. A pinned text is back at once, others with a job."""
        if not hiding.unhide(self._database, checked_id(product_id), *_scope(aspect, review_id)):
            raise NotFoundError(f"{product_id!r} has no such hide. List them with: revsum hidden")
        self._wake(1)

    @public_errors()
    def hidden(self, product_id: str | None = None) -> list[hiding.Hide]:
        return hiding.read_hides(self._database, product_id and checked_id(product_id))


def _scope(aspect: str | None, review_id: str | None) -> tuple[str, str]:
    if aspect is not None and review_id is not None:
        raise InputError("Name an aspect or a review, not both.")
    return (
        "" if aspect is None else checked_aspect(aspect),
        "" if review_id is None else checked_id(review_id),
    )
