"""What a job would publish, beside what is published."""

from heapq import nsmallest

from db import reading, requeueing
from revsum.api.checks import checked_id, no_product
from revsum.api.reading import Reading
from revsum.diff import Diff, compare, totals_of
from revsum.errors import InputError, public_errors
from revsum.treatment import Treatment, recipe_choice
from worker.pipeline.cache import digest

DEFAULT_SAMPLE = 20


class Drafts(Reading):
    @public_errors()
    def diff(
        self, *product_ids: str, sample: int | None = None, treatment: Treatment | None = None
    ) -> Diff:
        """Summarise products in this process, and compare that with what is published.

        Nothing is published or queued. The models' results are kept for a week, for the real run.
        `sample` takes so many of the products, the same ones each time. With none named, it takes
        them from the whole catalogue, 20 by default.
        """
        from worker.jobs.draft import Drafter

        drafter = Drafter(
            database=self._database,
            holder=self._holder,
            overrides=recipe_choice(treatment).overrides,
            progress=self._progress,
        )
        products, failed = [], {}
        for product_id, outcome in drafter.draft(self._to_draft(product_ids, sample)):
            if isinstance(outcome, str):
                failed[product_id] = outcome
            else:
                products.append(compare(product_id, outcome))
        return Diff(products=tuple(products), failed=failed, totals=totals_of(products))

    def _to_draft(self, product_ids: tuple[str, ...], sample: int | None) -> list[str]:
        if sample is not None and sample < 1:
            raise InputError(f"A sample of {sample} holds no product. Ask for 1 or more.")
        named = list(dict.fromkeys(map(checked_id, product_ids)))
        known = requeueing.known_products(self._database, named)
        if missing := [each for each in named if each not in known]:
            raise no_product(missing[0])
        if named and sample is None:
            return named
        # By a hash of the id, so that a larger sample holds a smaller, whose work is then done.
        among = named or reading.product_ids(self._database)
        return sorted(nsmallest(sample or DEFAULT_SAMPLE, among, key=digest))
