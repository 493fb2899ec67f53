"""Bring the next due products up to date."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module

from db.queue import WorkQueue
from worker.jobs.deadline import deadline
from worker.jobs.heartbeat import Heartbeat, beating
from worker.jobs.job import Job, JobResult
from worker.jobs.memories import Memories
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.errors import ModelError, RecipeError
from worker.pipeline.progress import Progress
from worker.pipeline.together import together
from worker.settings import JobSettings, WorkerSettings

BROKEN_PAUSE_SWEEPS = 15
"""How long a worker waits before it tries a model again."""
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Refresher:
    queue: WorkQueue
    holder: ModelHolder
    sizes: JobSettings = field(default_factory=JobSettings)
    limits: WorkerSettings | None = None
    """A deadline ends the process, so only supervised workers have limits."""
    progress: Progress = field(default_factory=Progress)

    def refresh(self, among: Sequence[str] | None = None) -> list[JobResult]:
        """Take the next due product, or the first that is free `among` these, and with a small
        one several more. Empty if there is none.

        Raises what is no fault of a product's: `ModelError`, `RecipeError` and an outage.
        """
        return list(self.results(among))

    def results(self, among: Sequence[str] | None = None) -> Iterator[JobResult]:
        """Those of `refresh`. An error is raised only after the other products' results."""
        if not self._load_models(among):
            return
        most_products, most_reviews = self.sizes.batch(on_gpu=self.holder.is_on_gpu)
        leases = self.queue.claim_several(most_products, most_reviews, among)
        should_make_way = self._should_make_way(time.monotonic())
        if len(leases) > 1:
            self.progress.begin(f"Summarising it with {len(leases) - 1} more", None)
        jobs = [
            Job(
                lease=lease,
                heartbeat=Heartbeat(lease, self.progress if len(leases) == 1 else Progress()),
                holder=self.holder,
                memories=self._memories,
                has_company=len(leases) > 1,
                should_make_way=should_make_way,
            )
            for lease in leases
        ]
        with ExitStack() as stack:
            for job in jobs:
                stack.callback(job.give_back)
            stack.enter_context(_seldom_collecting())
            stack.enter_context(beating([job.heartbeat for job in jobs]))
            if self.limits:
                stack.enter_context(deadline(self.limits.job_deadline_seconds, jobs))
            results = list(together([job.steps() for job in jobs]))
        yield from results
        for job in jobs:
            if job.obstacle:
                raise job.obstacle

    @cached_property
    def _memories(self) -> Memories:
        return Memories(self.sizes.remembered_reviews)

    def _load_models(self, among: Sequence[str] | None) -> bool:
        """Before claiming: a broken worker must not use up the catalogue's attempts."""
        body = self.queue.next_recipe(among)
        if body is None:
            return False
        try:
            self.holder.prepare(body, self.progress)
        except (ModelError, RecipeError):
            if self.limits:
                self.queue.pass_over(BROKEN_PAUSE_SWEEPS * self.limits.sweep_seconds)
            raise
        _import_pipeline()
        return True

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


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A large product is a million objects and no garbage. Scanning was a fifth of an update."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@cache
def _import_pipeline() -> None:
    import_module("worker.pipeline.summarise")
    # The model libraries' objects stay for good, and each job would scan them several times.
    gc.freeze()
