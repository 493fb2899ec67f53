"""One timed run, from an empty database to published rows."""

import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.speed.reviews import Records
from revsum import Revsum, RunReport, Treatment

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Run:
    reviews: int
    seconds: float
    stage_seconds: Mapping[str, float]
    peak_bytes: int
    database_bytes: int
    update_seconds: float
    """The median time from ingest to publication of one more review, with the models loaded."""


def in_new_process(function: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def timed_run(records: Records, *, updates: Records | None = None, **treatment: str) -> Run:
    return in_new_process(_run, records, Treatment(**treatment), updates or [])


def _run(records: Records, treatment: Treatment, updates: Records) -> Run:
    with tempfile.TemporaryDirectory() as folder, Revsum(f"sqlite:///{folder}/timed.db") as revsum:

        def publish(batch: Records) -> tuple[float, RunReport]:
            started = time.perf_counter()
            revsum.ingest_records(batch, treatment=treatment)
            report = revsum.run()
            if report.failed or not report.refreshed:
                raise SystemExit(f"The run did not publish: {report.failed}")
            return time.perf_counter() - started, report

        seconds, report = publish(records)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        rest = seconds - sum(report.stage_seconds.values())
        return Run(
            reviews=len(records),
            seconds=seconds,
            stage_seconds={**report.stage_seconds, "ingest, loading and the rest": rest},
            peak_bytes=peak if sys.platform == "darwin" else peak * 1024,
            database_bytes=sum(each.stat().st_size for each in Path(folder).iterdir()),
            update_seconds=statistics.median([publish([each])[0] for each in updates] or [0]),
        )
