"""Put the questions of `asking.toml` to real reviews, and print each first answer for judging.

    python benchmarks/asking.py DATA

DATA is the folder of public sets. Nothing is summarised. Times leave out loading the models.
"""

import argparse
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

from revsum import Revsum


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    products = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["product"]
    asked: Counter[str] = Counter()
    abstained: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, Revsum(f"sqlite:///{folder}/ask.db") as service:
        for product in products:
            service.ingest(data / product["file"])
            review_count = service.ask(product["id"], "Is it good?").review_count
            seconds, cpu_seconds = [], []
            for kind in ("answered", "unanswered"):
                for question in product[kind]:
                    started, cpu_started = time.perf_counter(), time.process_time()
                    answers = service.ask(product["id"], question).answers
                    seconds.append(time.perf_counter() - started)
                    cpu_seconds.append(time.process_time() - cpu_started)
                    asked[kind] += 1
                    abstained[kind] += not answers
                    first = f"{answers[0].score:.2f} {answers[0].text!r}" if answers else "abstains"
                    print(f"[{kind}] {question}\n    {first}", flush=True)
            print(
                f"{product['id']}, {review_count:,} reviews: a median of "
                f"{statistics.median(seconds):.1f} s a question, and "
                f"{statistics.median(cpu_seconds):.1f} s of CPU time\n"
            )
    for kind, count in asked.items():
        print(f"Abstains on {abstained[kind]} of {count} {kind} questions.")


if __name__ == "__main__":
    main()
