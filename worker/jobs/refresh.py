"""Bring one due product up to date."""

import gc
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from importlib import import_module

from db.errors import DatabaseError, DatabaseUnavailableError, LeaseLostError
from db.lease import Lease, Release, StageSeconds
from db.queue import WorkQueue
from db.snapshot import Snapshot
from worker.jobs.causes import describe
from worker.jobs.deadline import deadline
from worker.jobs.heartbeat import Heartbeat
from worker.jobs.lease_cache import LeaseCache, MakeWay
from worker.jobs.model_holder import ModelHolder
from worker.jobs.rows import publication, reviews_of
from worker.pipeline.cache import Workspace
from worker.pipeline.errors import ModelError, RecipeError
from worker.pipeline.progress import Progress, Stopwatch
from worker.settings import WorkerSettings

BROKEN_PAUSE_SWEEPS = 15
"""How long a worker waits before it tries a model again."""

logger = logging.getLogger(__name__)


class Outcome(StrEnum):
    IDLE = "idle"
    PUBLISHED = "published"
    FAILED = "failed"
    YIELDED = "yielded"
    LOST = "lost"


@dataclass(frozen=True, kw_only=True, slots=True)
class JobResult:
    outcome: Outcome
    cause: str | None = None
    stage_seconds: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, slots=True)
class Refresher:
    queue: WorkQueue
    holder: ModelHolder
    limits: WorkerSettings | None = None
    """A deadline ends the process, so only supervised workers have limits."""
    progress: Progress = field(default_factory=Progress)
    clock: Callable[[], float] = time.perf_counter

    def refresh(self, product_id: str | None = None) -> JobResult:
        """Bring the next due product, or the named one, up to date.

        Raises what is no fault of the product's: `ModelError`, `RecipeError` and an outage.
        """
        body = self.queue.next_recipe(product_id)
        if body is None:
            return JobResult(outcome=Outcome.IDLE)
        # Load before claiming: a broken worker must not use up the catalogue's attempts.
        try:
            self.holder.prepare(body, self.progress)
        except (ModelError, RecipeError):
            if self.limits:
                self.queue.pass_over(BROKEN_PAUSE_SWEEPS * self.limits.sweep_seconds)
            raise
        _import_pipeline()
        lease = self.queue.claim(product_id)
        if lease is None:
            return JobResult(outcome=Outcome.IDLE)

        logger.info("started", extra=lease.log_fields)
        try:
            result = self._attempt(lease)
        except LeaseLostError:
            result = JobResult(outcome=Outcome.LOST)
        seconds = {stage: round(each, 3) for stage, each in result.stage_seconds.items()}
        logger.log(
            logging.ERROR if result.cause else logging.INFO,
            result.outcome,
            extra={**lease.log_fields, "cause": result.cause, "seconds": seconds or None},
        )
        return result

    def _attempt(self, lease: Lease) -> JobResult:
        stopwatch, heartbeat = Stopwatch(self.clock), Heartbeat(lease, self.progress)
        seconds, snapshot = stopwatch.seconds, None
        try:
            limit = self.limits.job_deadline_seconds if self.limits else None
            with heartbeat.beating(), deadline(limit, lease, stopwatch):
                with stopwatch.timing("fetch"):
                    snapshot = lease.snapshot()
                self._summarise_and_publish(lease, snapshot, heartbeat, stopwatch)
        except MakeWay:
            lease.release("yielded", seconds)
            return JobResult(outcome=Outcome.YIELDED, stage_seconds=seconds)
        except LeaseLostError:
            raise
        except (KeyboardInterrupt, SystemExit):
            _give_back(lease, "released", seconds)
            raise
        except (ModelError, RecipeError, DatabaseUnavailableError):
            # A model server or a lock may stop only this product, which must not block the others.
            _give_back(lease, "deferred", seconds)
            raise
        except Exception as error:
            texts = [each.text for each in snapshot.reviews.values()] if snapshot else []
            cause, traceback = describe(error, texts)
            lease.fail(cause, traceback, seconds)
            return JobResult(outcome=Outcome.FAILED, cause=cause, stage_seconds=seconds)
        return JobResult(outcome=Outcome.PUBLISHED, stage_seconds=seconds)

    def _summarise_and_publish(
        self, lease: Lease, snapshot: Snapshot, progress: Progress, stopwatch: Stopwatch
    ) -> None:
        from worker.pipeline.summarise import summarise

        recipe, models = self.holder.prepare(snapshot.recipe, progress), self.holder.models
        reviews = reviews_of(snapshot)
        cache = LeaseCache(lease, snapshot, self._should_make_way(time.monotonic()))
        workspace = Workspace(models=models, cache=cache, progress=progress, stopwatch=stopwatch)
        result = summarise(
            reviews,
            recipe,
            workspace,
            category=snapshot.category,
            discovered=snapshot.discovered,
            edits=snapshot.aspect_edits,
        )
        rows = publication(
            lease.product_id,
            result,
            profile=recipe.profile,
            fingerprint=recipe.fingerprint(models.fingerprint),
            cache_keys=cache.used_keys,
        )
        progress.begin("Publishing", None)
        with stopwatch.timing("publish"):
            lease.publish(snapshot, rows, dict(stopwatch.seconds))

    def _should_make_way(self, started: float) -> Callable[[], bool]:
        def should() -> bool:
            if self.limits is None:
                return False
            elapsed = time.monotonic() - started
            # A huge product that is making headway starts afresh before it would count as hung.
            if elapsed > self.limits.job_deadline_seconds / 2:
                return True
            is_over = elapsed > self.limits.job_slice_seconds
            return is_over and self.queue.count_due(1, live_only=True) > 0

        return should


@cache
def _import_pipeline() -> None:
    import_module("worker.pipeline.summarise")
    # The model libraries' objects stay for good, and each job would scan them several times.
    gc.freeze()


def _give_back(lease: Lease, outcome: Release, seconds: StageSeconds) -> None:
    logger.info(outcome, extra=lease.log_fields)
    # If this fails too, the lease runs out.
    with suppress(DatabaseError, LeaseLostError):
        lease.release(outcome, seconds)
