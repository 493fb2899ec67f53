"""Bring chosen products up to date in the calling process."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial

from db.monitoring import review_counts, unfinished
from db.recipes import RecipeBody
from worker.jobs.lockstep import in_lockstep
from worker.jobs.refresh import JobResult, Outcome, Refresher
from worker.pipeline.errors import ModelError
from worker.pipeline.models.roles import Models
from worker.pipeline.progress import Progress

_WAIT_SECONDS = 0.5
_BATCH_PRODUCTS = 32
_BATCH_REVIEWS = 500


def refresh_products(
    refresher: Refresher, product_ids: Sequence[str]
) -> Iterator[tuple[str, JobResult]]:
    """Give each product one attempt. One that is leased elsewhere is waited for.

    The holder may be a run that was killed, whose lease runs out and is then taken over. Products
    whose models cannot be loaded stay due, and the error is raised after the others are done.
    """
    readiness = _Readiness(refresher)
    database, progress = refresher.queue.database, refresher.progress
    waiting, finished = list(product_ids), 0
    while waiting:
        skipped = []
        for batch in _batches(waiting, review_counts(database, waiting)):
            progress.product(batch[0], finished, len(product_ids))
            ready = list(filter(readiness.check, batch))
            for product_id, result in zip(ready, _refresh(refresher, ready), strict=True):
                if result.outcome in (Outcome.PUBLISHED, Outcome.FAILED):
                    finished += 1
                    yield product_id, result
                else:
                    skipped.append(product_id)
        states = unfinished(database, skipped)
        waiting = [each for each, state in states.items() if state != "failed"]
        for product_id in states.keys() - set(waiting):
            cause = "It has used up its attempts. See: revsum failed"
            yield product_id, JobResult(outcome=Outcome.FAILED, cause=cause)
        if waiting:
            progress.begin("Waiting for another process to finish, or its lease to run out", None)
            time.sleep(_WAIT_SECONDS)
    readiness.raise_first_error()


class _Readiness:
    """Loads each recipe's models, and does not try again those that fail."""

    def __init__(self, refresher: Refresher) -> None:
        self._refresher = refresher
        self._broken: list[RecipeBody] = []
        self._left: list[str] = []
        self._first_error: ModelError | None = None

    def check(self, product_id: str) -> bool:
        body = self._refresher.queue.next_recipe(product_id)
        if body is None:
            return True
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


def _batches(product_ids: Sequence[str], sizes: Mapping[str, int]) -> list[list[str]]:
    """The first goes alone: it loads the models, and shows how that is going."""
    first, *rest = sorted(product_ids, key=lambda each: sizes.get(each, 0))
    batches, reviews = [[first]], _BATCH_REVIEWS + 1
    for product_id in rest:
        size = sizes.get(product_id, 0)
        if reviews + size > _BATCH_REVIEWS or len(batches[-1]) == _BATCH_PRODUCTS:
            batches.append([])
            reviews = 0
        batches[-1].append(product_id)
        reviews += size
    return batches


def _refresh(refresher: Refresher, batch: Sequence[str]) -> list[JobResult]:
    if len(batch) <= 1:
        return list(map(refresher.refresh, batch))

    def job(product_id: str, models: Models, clock: Callable[[], float]) -> JobResult:
        holder = copy(refresher.holder)
        holder.models = models
        own = replace(refresher, holder=holder, progress=Progress(), clock=clock)
        return own.refresh(product_id)

    refresher.progress.begin(f"Summarising it with {len(batch) - 1} more", None)
    return in_lockstep([partial(job, each) for each in batch], refresher.holder.models)
