"""How fast revsum is, beside the paper's extraction on the same machine.

    python -m benchmarks.speed DATA [--part NAME ...] [--every N] [--shortest]

DATA holds the folders `paper`, `computers` and `clothing`; docs/speed.md says what they are. Each
timed run has a process and an empty SQLite database of its own, and includes loading its models.
"""

import argparse
from functools import cached_property
from pathlib import Path

from benchmarks.speed import baseline, precision, reviews, startup
from benchmarks.speed.runs import Run, in_new_process, timed_run

PARTS = ("fused", "fast", "auto", "precision", "startup", "catalogue", "large")
LARGE = 50_000


def show(name: str, run: Run) -> None:
    print(
        f"{name}: {run.reviews:,} reviews in {run.seconds:.0f} s, "
        f"{run.reviews / run.seconds:.1f} a second, peak {run.peak_bytes / 1e9:.1f} GB, "
        f"database {run.database_bytes / 1e6:.0f} MB"
    )
    stages = sorted(run.stage_seconds.items(), key=lambda stage: -stage[1])
    print("  " + ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages), flush=True)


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
        return timed_run(self.records, profile="fused", aspects="paper", updates=reviews.updates())

    def fused(self) -> None:
        slow, run = self.baseline_seconds, self._fused
        show("fused", run)
        print(f"  {slow / run.seconds:.0f} times faster than the baseline")
        share = slow / run.update_seconds
        print(f"one new review: median {run.update_seconds:.2f} s, 1/{share:,.0f} of the baseline")

    def fast(self) -> None:
        slow, run = self.baseline_seconds, timed_run(self.records, profile="fast", aspects="paper")
        show("fast", run)
        print(f"  {slow / run.seconds:.0f} times faster than the baseline")

    def auto(self) -> None:
        run = timed_run(self.records, profile="fused", aspects="auto")
        show("fused, auto aspects", run)
        print(f"  {run.seconds / self._fused.seconds:.2f} times the time of the paper's aspects")


def compare(name: str, run: Run, other_name: str, other: Run) -> None:
    show(other_name, other)
    show(name, run)
    print(f"  {run.seconds / other.seconds:.2f} times the time of {other_name}")


def catalogue(data: Path, every: int) -> None:
    records = reviews.clothing(data, every)
    apart = timed_run(records, profile="fast")
    together = timed_run(reviews.as_one_product(records), profile="fast")
    count = len({each["product_id"] for each in records})
    compare(f"{count:,} clothing products", apart, "the same as one product", together)


def large(data: Path, *, shortest: bool) -> None:
    records = reviews.computers(data, LARGE, shortest=shortest)
    tenth = timed_run(records[: LARGE // 10], profile="fused", aspects="paper")
    whole = timed_run(records, profile="fused", aspects="paper")
    compare("one large product", whole, "a tenth of it", tenth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--every", type=int, default=1, help="take every Nth clothing product")
    parser.add_argument("--shortest", action="store_true", help="a large product of short reviews")
    given = parser.parse_args()
    ipad = Ipad(given.data)
    parts = {
        "fused": ipad.fused,
        "fast": ipad.fast,
        "auto": ipad.auto,
        "precision": lambda: in_new_process(precision.report, ipad.records),
        "startup": startup.report,
        "catalogue": lambda: catalogue(given.data, given.every),
        "large": lambda: large(given.data, shortest=given.shortest),
    }
    for name in given.part or PARTS:
        parts[name]()


if __name__ == "__main__":
    main()
