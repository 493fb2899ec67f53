"""The queue and its workers, for reading in a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timedelta
from textwrap import indent
from typing import TYPE_CHECKING

from revsum.cli.terminal import counted, named

if TYPE_CHECKING:
    from db.status import LiveWorker, RunningJob, Status

_JOBS_OF_A_WORKER = 3
_STALLS = {
    "no_worker": "To work through what is due: revsum worker, or revsum run",
    "every_worker_has_a_problem": "No worker can work. Fix what each names; they keep trying.",
}


def status_lines(found: Status) -> Iterator[str]:
    yield (
        f"Products: {found.current:,} current, {found.due:,} due, {found.running:,} running, "
        f"{found.failed:,} failed"
    )
    if found.oldest_due_seconds is not None:
        yield f"The oldest update has waited {timedelta(seconds=round(found.oldest_due_seconds))}."
    if found.failed:
        yield "For the causes: revsum failed"
    if found.outdated:
        yield f"{found.outdated:,} made by other models. To rebuild: revsum requeue --outdated"
    advice = f". {_STALLS[found.stalled]}" if found.stalled else ""
    yield f"Workers: {len(found.workers) or 'none'}{advice}"
    yield from map(_worker_line, found.workers)
    yield from _job_lines(found.jobs)
    for each in found.retries:
        yield (
            f"Attempt {each.attempt} of {named(each.product_id, each.product_name)} failed on "
            f"{each.worker}. Next try from {each.next_try_at:%Y-%m-%d %H:%M:%S} UTC."
        )
        yield indent(each.cause, "  ")
    if more := found.retrying - len(found.retries):
        yield f"... and {counted(more, 'more product')} waiting for another try."


def _worker_line(worker: LiveWorker) -> str:
    hardware = ", ".join(filter(None, (worker.device, worker.precision)))
    line = f"  {worker.name} ({hardware})" if hardware else f"  {worker.name}"
    if worker.problem:
        return f"{line} cannot work: {worker.problem}"
    return f"{line} is loading models" if worker.is_loading else line


def _job_lines(jobs: Sequence[RunningJob]) -> Iterator[str]:
    for worker in sorted({job.worker for job in jobs}):
        its = [job for job in jobs if job.worker == worker]
        for job in its[:_JOBS_OF_A_WORKER]:
            yield (
                f"Running {named(job.product_id, job.product_name)} on {worker}, "
                f"attempt {job.attempt}: {job.progress or 'starting'}"
            )
        if more := its[_JOBS_OF_A_WORKER:]:
            yield f"... and {len(more):,} more on {worker}. --json lists them all."
