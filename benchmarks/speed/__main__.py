"""How fast revsum is, beside the paper's extraction on the same machine.

    python -m benchmarks.speed DATA [--part NAME ...] [--every N] [--workers N]

DATA holds the folders `paper`, `computers` and `clothing`; docs/speed.md says what they are. Each
timed run has a process and an empty SQLite database of its own, and includes loading its models.
"""

import argparse
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from statistics import median

from benchmarks.speed import baseline, fleet, precision, reviews, startup
from benchmarks.speed.runs import Run, Update, in_new_process, timed_run

PARTS = (
    "fused",
    "fast",
    "auto",
    "precision",
    "startup",
    "updates",
    "catalogue",
    "catalogue-fused",
    "large",
)
LARGE = 50_000


def show(name: str, run: Run) -> None:
    print(
        f"{name}: {run.reviews:,} reviews in {run.seconds:.0f} s, "
        f"{run.reviews / run.seconds:.1f} a second, peak {run.peak_bytes / 1e9:.1f} GB, "
        f"database {run.database_bytes / 1e6:.0f} MB"
    )
    stages = sorted(run.stage_seconds.items(), key=lambda stage: -stage[1])
    print("  " + ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages), flush=True)
    if run.updates:
        show_updates("to a warm worker", run.updates, run)
        show_updates("to one that does not remember the product", run.cold_updates, run)


def show_updates(whom: str, updates: Sequence[Update], run: Run) -> None:
    seconds, rows = zip(*updates, strict=True)
    print(
        f"  one new review {whom}, {len(updates)} times: median {median(seconds):.2f} s "
        f"(1/{run.seconds / median(seconds):.0f} of the first run), longest {max(seconds):.2f} s; "
        f"median {median(rows):,.0f} rows, most {max(rows):,}, "
        f"{sum(each >= 1000 for each in rows)} of 1,000 or more",
        flush=True,
    )


class Ipad:
    """Each measurement is made once, when a part first needs it."""

    def __init__(self, data: Path) -> None:
        self._data = data

    @cached_property
    def records(self) -> reviews.Records:
        return reviews.ipad(self._data)

    @cached_property
    def baseline_seconds(self) -> float:
        paper = in_new_process(baseline.measure, [each["text"] for each in self.records])
        print(f"baseline: {paper.tokens:,} tokens, scaled up from {paper.sampled_tokens:,}")
        print(f"  one at a time, fp32: {paper.single_seconds:,.0f} s")
        print(f"  batched, {paper.precision}: {paper.batched_seconds:,.0f} s", flush=True)
        return paper.single_seconds

    @cached_property
    def _fused(self) -> Run:
        return self._timed("fused")

    def _timed(self, profile: str) -> Run:
        updates = reviews.updates(self._data)
        return timed_run(self.records, profile=profile, aspects="paper", updates=updates)

    def fused(self) -> None:
        slow, run = self.baseline_seconds, self._fused
        show("fused", run)
        print(f"  {slow / run.seconds:.0f} times faster than the baseline")

    def fast(self) -> None:
        slow, run = self.baseline_seconds, self._timed("fast")
        show("fast", run)
        print(f"  {slow / run.seconds:.0f} times faster than the baseline")

    def auto(self) -> None:
        run = timed_run(self.records, profile="fused", aspects="auto")
        show("fused, auto aspects", run)
        print(f"  {run.seconds / self._fused.seconds:.2f} times the time of the paper's aspects")


def updates(data: Path) -> None:
    records, medians = reviews.computers(data), []
    for count in (2000, 20_000):
        run = timed_run(records[:count], updates=reviews.updates(data))
        show("fused, auto aspects", run)
        medians.append(median(each.seconds for each in run.updates))
    print(f"  an update takes {medians[1] / medians[0]:.2f} times as long on the larger")


def catalogue(data: Path, profile: str, every: int, workers: int) -> None:
    records = reviews.clothing(data, every)
    count = len({each["product_id"] for each in records})
    together = fleet.seconds_with_workers(reviews.as_one_product(records), profile, workers)
    print(f"{profile}: {len(records):,} reviews as one product in {together:.0f} s", flush=True)
    apart = fleet.seconds_with_workers(records, profile, workers)
    print(
        f"  as {count:,} products in {apart:.0f} s, {len(records) / apart:.1f} reviews a second, "
        f"{apart / together:.2f} times as long",
        flush=True,
    )


def large(data: Path) -> None:
    records = reviews.computers(data)
    runs = []
    for count in (LARGE // 10, LARGE):
        runs.append(timed_run(records[:count], profile="fused", aspects="paper"))
        show("fused", runs[-1])
    print(f"  {runs[1].seconds / runs[0].seconds:.2f} times the time of the smaller")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--every", type=int, default=1, help="take every Nth clothing product")
    parser.add_argument("--workers", type=int, default=1, help="Celery workers, for the catalogue")
    given = parser.parse_args()
    ipad = Ipad(given.data)
    parts = {
        "fused": ipad.fused,
        "fast": ipad.fast,
        "auto": ipad.auto,
        "precision": lambda: in_new_process(precision.report, ipad.records),
        "startup": startup.report,
        "updates": lambda: updates(given.data),
        "catalogue": lambda: catalogue(given.data, "fast", given.every, given.workers),
        "catalogue-fused": lambda: catalogue(given.data, "fused", given.every, given.workers),
        "large": lambda: large(given.data),
    }
    for name in given.part or PARTS:
        parts[name]()


if __name__ == "__main__":
    main()
