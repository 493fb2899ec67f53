"""Read a product's reviews, and those behind a claim."""

import dataclasses

from db import evidence, requeueing
from revsum.api.checks import checked_aspect, checked_id, is_text, no_product
from revsum.api.reading import Reading
from revsum.errors import InputError, NotFoundError, public_errors


class Reviews(Reading):
    @public_errors()
    def evidence(
        self,
        product_id: str,
        claim: evidence.Claim,
        *,
        after: evidence.Place | None = None,
        limit: int = 100,
    ) -> evidence.Evidence:
        """The opinions behind an aspect, a key point or a sentence, less what is hidden."""
        if claim.key_point is not None and claim.sentence is not None:
            raise InputError("Name a key point or a sentence, not both.")
        if after and not (is_text(after.review_id) and is_text(after.aspect)):
            raise InputError("That is not the place of an opinion.")
        claim = dataclasses.replace(claim, aspect=checked_aspect(claim.aspect))
        found = evidence.read_evidence(self._database, checked_id(product_id), claim, after, limit)
        if found is None:
            if not requeueing.known_products(self._database, [product_id]):
                raise no_product(product_id)
            raise NotFoundError(
                f"{product_id!r} has no such key point or sentence now. Read its summaries again."
            )
        return found
