"""Bring chosen products up to date in the calling process."""

import time
from collections.abc import Iterator, Sequence

from db.monitoring import unfinished
from worker.job import JobResult, Outcome, Refresher

_WAIT_SECONDS = 0.5


def refresh_products(
    refresher: Refresher, product_ids: Sequence[str]
) -> Iterator[tuple[str, JobResult]]:
    """Give each product one attempt. One that is leased elsewhere is waited for.

    The holder may be a run that was killed, whose lease runs out and is then taken over.
    """
    database, progress = refresher.queue.database, refresher.progress
    waiting, finished = list(product_ids), 0
    while waiting:
        skipped = []
        for product_id in waiting:
            progress.product(product_id, finished, len(product_ids))
            result = refresher.refresh(product_id)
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
