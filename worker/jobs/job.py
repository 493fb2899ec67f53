"""One attempt at one product: compute its summaries and publish them, or record why not."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum

from db.errors import DatabaseError, DatabaseUnavailableError, LeaseLostError
from db.lease import Lease, Release
from db.publication import Receipt
from db.snapshot import Snapshot
from worker.jobs.causes import describe
from worker.jobs.heartbeat import Heartbeat
from worker.jobs.lease_cache import LeaseCache, MakeWay
from worker.jobs.memories import Memories
from worker.jobs.model_holder import ModelHolder
from worker.jobs.rows import publication, reviews_of
from worker.pipeline.cache import Workspace
from worker.pipeline.errors import ModelError, RecipeError
from worker.pipeline.progress import Stopwatch
from worker.pipeline.together import Steps

logger = logging.getLogger(__name__)


class Outcome(StrEnum):
    PUBLISHED = "published"
    FAILED = "failed"
    YIELDED = "yielded"
    DEFERRED = "deferred"
    LOST = "lost"


@dataclass(frozen=True, kw_only=True, slots=True)
class JobResult:
    product_id: str
    outcome: Outcome
    cause: str | None = None
    stage_seconds: Mapping[str, float] = field(default_factory=dict)


@dataclass(kw_only=True, slots=True, eq=False)
class Job:
    lease: Lease
    heartbeat: Heartbeat
    holder: ModelHolder
    memories: Memories
    has_company: bool
    should_make_way: Callable[[], bool]
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    obstacle: Exception | None = None
    """What stopped it and was no fault of the product's."""
    _snapshot: Snapshot | None = None

    def steps(self) -> Steps[JobResult]:
        lease, seconds, cause = self.lease, self.stopwatch.seconds, None
        logger.info("started", extra=lease.log_fields)
        try:
            outcome, cause = yield from self._attempt()
        except LeaseLostError:
            outcome = Outcome.LOST
        rounded = {stage: round(each, 3) for stage, each in seconds.items()}
        logger.log(
            logging.ERROR if cause else logging.INFO,
            outcome,
            extra={**lease.log_fields, "cause": cause, "seconds": rounded or None},
        )
        return JobResult(
            product_id=lease.product_id, outcome=outcome, cause=cause, stage_seconds=seconds
        )

    def give_back(self, outcome: Release = "released") -> None:
        """Does nothing once the attempt has ended."""
        # If this fails too, the lease runs out.
        with suppress(DatabaseError, LeaseLostError):
            if self.lease.is_held:
                self.lease.release(outcome, self.stopwatch.seconds)
                if outcome == "released":
                    logger.info(outcome, extra=self.lease.log_fields)

    def _attempt(self) -> Steps[tuple[Outcome, str | None]]:
        try:
            yield from self._summarise_and_publish()
        except MakeWay:
            self.lease.release("yielded", self.stopwatch.seconds)
            return Outcome.YIELDED, None
        except LeaseLostError:
            raise
        except (ModelError, RecipeError, DatabaseUnavailableError) as error:
            # A model server or a lock may stop only this product, which must not block the others.
            self.obstacle = error
            self.give_back("deferred")
            return Outcome.DEFERRED, None
        except Exception as error:
            reviews = self._snapshot.reviews.values() if self._snapshot else ()
            cause, traceback = describe(error, [each.text for each in reviews])
            self.lease.fail(cause, traceback, self.stopwatch.seconds)
            return Outcome.FAILED, cause
        return Outcome.PUBLISHED, None

    def _summarise_and_publish(self) -> Steps[None]:
        from worker.pipeline.summarise import steps

        lease, stopwatch = self.lease, self.stopwatch
        with stopwatch.timing("fetch"):
            self._snapshot = snapshot = lease.snapshot()
        recipe, models = self.holder.prepare(snapshot.recipe, self.heartbeat), self.holder.models
        fingerprint = recipe.fingerprint(models.fingerprint)
        memory = self.memories.take(lease.product_id, fingerprint)
        cache = LeaseCache(lease, snapshot, self.should_make_way)
        workspace = Workspace(
            models=models,
            cache=cache,
            memory=memory,
            progress=self.heartbeat,
            stopwatch=stopwatch,
            # Its recipe may have changed since the claim, and models run by the others' recipe.
            has_company=self.has_company and snapshot.recipe_id == lease.recipe_id,
        )
        try:
            result = yield from steps(
                reviews_of(snapshot, memory),
                recipe,
                workspace,
                category=snapshot.category,
                discovered=snapshot.discovered,
                edits=snapshot.aspect_edits,
            )
        except ModelError:
            cache.save()
            raise
        self.heartbeat.begin("Publishing", None)
        with stopwatch.timing("publish"):
            rows = publication(
                lease.product_id,
                result,
                profile=recipe.profile,
                fingerprint=fingerprint,
                cache_keys=cache.used_keys | memory.all_cache_keys(),
                memory=memory,
            )
            seconds, last = dict(stopwatch.seconds), memory.kept(Receipt, lambda: None)
            memory.keep(Receipt, lease.publish(snapshot, rows, seconds, cache.unsaved, last))
        self.memories.give_back(lease.product_id, fingerprint, len(snapshot.reviews), memory)
