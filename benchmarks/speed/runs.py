"""One timed run, from an empty database to published rows."""

import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from benchmarks.speed.reviews import Records
from revsum import Revsum, RunReport, Treatment

T = TypeVar("T")
_COLD_UPDATES = 3


class Update(NamedTuple):
    """One more review, from ingest to publication."""

    seconds: float
    rows: int
    """Inserted, changed or deleted, in any table."""


@dataclass(frozen=True, kw_only=True)
class Run:
    reviews: int
    seconds: float
    stage_seconds: Mapping[str, float]
    peak_bytes: int
    database_bytes: int
    updates: Sequence[Update]
    cold_updates: Sequence[Update]
    """By a process that has its models loaded, but does not remember the product."""


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def timed_run(records: Records, *, updates: Records | None = None, **treatment: str) -> Run:
    return in_new_process(_run, records, Treatment(**treatment), updates or [])


def _run(records: Records, treatment: Treatment, updates: Records) -> Run:
    written = []
    # SQLite's own count takes in the rows that a delete cascades to.
    sa.event.listen(sa.Pool, "close", lambda sqlite, _: written.append(sqlite.total_changes))

    def publish(revsum: Revsum, batch: Records) -> tuple[Update, RunReport]:
        written.clear()
        started = time.perf_counter()
        revsum.ingest_records(batch, treatment=treatment)
        report = revsum.run()
        if report.failed or not report.refreshed:
            raise SystemExit(f"The run did not publish: {report.failed}")
        return Update(time.perf_counter() - started, sum(written)), report

    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/timed.db"
        with Revsum(url) as revsum:
            first, report = publish(revsum, records)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            size = sum(each.stat().st_size for each in Path(folder).iterdir())
            warm = [publish(revsum, [each])[0] for each in updates[_COLD_UPDATES + 1 :]]
        os.environ["REVSUM_REMEMBERED_REVIEWS"] = "0"
        with Revsum(url) as revsum:
            # The first loads the models.
            cold = [publish(revsum, [each])[0] for each in updates[: _COLD_UPDATES + 1]][1:]
    rest = first.seconds - sum(report.stage_seconds.values())
    return Run(
        reviews=len(records),
        seconds=first.seconds,
        stage_seconds={**report.stage_seconds, "ingest, loading and the rest": rest},
        peak_bytes=peak if sys.platform == "darwin" else peak * 1024,
        database_bytes=size,
        updates=warm,
        cold_updates=cold,
    )
