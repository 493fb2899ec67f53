"""Bring chosen products up to date in the calling process."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

from db.monitoring import review_counts, unfinished
from db.recipes import RecipeBody
from worker.jobs.job import JobResult, Outcome
from worker.jobs.refresh import Refresher
from worker.pipeline.errors import ModelError

_WAIT_SECONDS = 0.5
_CANDIDATES = 400


def refresh_products(
    refresher: Refresher, product_ids: Sequence[str]
) -> Iterator[tuple[str, JobResult]]:
    """Give each product one attempt. One that is leased elsewhere is waited for.

    The holder may be a run that was killed, whose lease runs out and is then taken over. Products
    whose models cannot be loaded stay due, and the error is raised after the others are done.
    """
    readiness = _Readiness(refresher)
    database, progress = refresher.queue.database, refresher.progress
    sizes = review_counts(database, product_ids) if product_ids[1:] else {}
    waiting, finished = sorted(product_ids, key=lambda each: sizes.get(each, 0)), 0
    while waiting:
        left, readiness.skipped = dict.fromkeys(waiting), []
        while left:
            first = next(iter(left))
            progress.product(first, finished, len(product_ids))
            if not readiness.check(first):
                del left[first]
                continue
            for result in refresher.results(list(islice(left, _CANDIDATES))):
                if result.outcome in (Outcome.PUBLISHED, Outcome.FAILED):
                    del left[result.product_id]
                    finished += 1
                    yield result.product_id, result
            if first in left:
                del left[first]
                readiness.skipped.append(first)
        states = unfinished(database, readiness.skipped)
        waiting = [each for each, state in states.items() if state != "failed"]
        for product_id in states.keys() - set(waiting):
            cause = "It has used up its attempts. See: revsum failed"
            yield product_id, JobResult(product_id=product_id, outcome=Outcome.FAILED, cause=cause)
        if waiting:
            progress.begin("Waiting for another process to finish, or its lease to run out", None)
            time.sleep(_WAIT_SECONDS)
    readiness.raise_first_error()


class _Readiness:
    """Loads each recipe's models, and does not try again those that fail."""

    def __init__(self, refresher: Refresher) -> None:
        self.skipped: list[str] = []
        """Those that were not free to take."""
        self._refresher = refresher
        self._broken: list[RecipeBody] = []
        self._left: list[str] = []
        self._first_error: ModelError | None = None

    def check(self, product_id: str) -> bool:
        body = self._refresher.queue.next_recipe([product_id])
        if body is None:
            self.skipped.append(product_id)
            return False
        if body not in self._broken:
            try:
                self._refresher.holder.prepare(body, self._refresher.progress)
                return True
            except ModelError as error:
                self._broken.append(body)
                self._first_error = self._first_error or error
        self._left.append(product_id)
        return False

    def raise_first_error(self) -> None:
        if self._first_error:
            first, *rest = self._left
            more = f" and {len(rest):,} more" if rest else ""
            raise ModelError(
                f"{self._first_error} Still due: {first}{more}."
            ) from self._first_error
