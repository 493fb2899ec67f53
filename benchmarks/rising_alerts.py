"""How often rising alerts are false, and how often they find a planted complaint.

    python -m benchmarks.rising_alerts FILE [--shuffles 200] [--reviews N] [--cache FILE]

The file's dated reviews are taken as one product's. A shuffle deals their dates out again, so
any rising alert is false. A complaint is planted by adding a made-up sentence to a share of the
last days' reviews. It is found by each alert most of whose reviews are planted ones.
"""

import argparse
import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import cycle
from pathlib import Path

from db.snapshot import snapshot_of
from producer.options import ReadOptions
from revsum.opinions import scratch_database
from revsum.treatment import Treatment, recipe_choice
from worker.evaluation.disk_cache import DiskCache
from worker.jobs.rows import reviews_of
from worker.pipeline.alerts.finding import find_alerts
from worker.pipeline.alerts.values import Alert
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.discovery import Discovered, discover
from worker.pipeline.cache import Workspace
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES
from worker.pipeline.values import Opinion, Review
from worker.settings import ModelSettings

COMPLAINTS = {
    "no sound": [
        "Videos have no sound.",
        "The audio cuts out on every clip.",
        "I can't hear anything when I play a video.",
        "Everything is muted and won't unmute.",
    ],
    "heat": [
        "It makes my phone overheat.",
        "My phone gets really hot within minutes.",
        "Five minutes of scrolling and the handset is boiling.",
        "Terrible heating problem.",
    ],
    "verification": [
        "The verification code never arrives.",
        "I am still waiting for the text with my code.",
        "It keeps saying that my code is invalid.",
        "Two-factor check fails every time.",
    ],
    "tiny text": [
        "The text is too small to read.",
        "The font shrank and I need a magnifying glass.",
        "Letters are tiny now.",
        "I have to squint at every post.",
    ],
    "mobile data": [
        "It uses far too much mobile data.",
        "Burned through my whole data plan in two days.",
        "It downloads gigabytes in the background.",
        "My data allowance is gone because of this.",
    ],
    "wrong clock": [
        "The timestamps are all wrong.",
        "Every post shows the wrong date.",
        "It says that new posts are from 1970.",
        "The times are off by several hours.",
    ],
}


class Product:
    def __init__(self, reviews: Sequence[Review], workspace: Workspace) -> None:
        self.reviews, self.workspace = reviews, workspace
        found = find_opinions(reviews, Safety(), workspace).opinions
        self.aspects = discover(found, Discovered(), workspace).aspects
        self.opinions = assign(found, self.aspects, workspace)

    def rising(self, reviews: Sequence[Review], opinions: Sequence[Opinion]) -> list[Alert]:
        return [e for e in find_alerts(reviews, opinions, Safety(), self.workspace) if e.rising]

    def shuffled(self, seed: int) -> list[Alert]:
        dates = [each.created_at for each in self.reviews]
        random.Random(seed).shuffle(dates)
        pairs = zip(self.reviews, dates, strict=True)
        moved = {each.review_id: replace(each, created_at=date) for each, date in pairs}
        opinions = [replace(each, review=moved[each.review.review_id]) for each in self.opinions]
        return self.rising(list(moved.values()), opinions)

    def planted(self, wordings: Sequence[str], share: float, days: int) -> str:
        since = max(each.created_at for each in self.reviews) - timedelta(days)
        recent = [each for each in self.reviews if each.created_at > since]
        chosen = random.Random(wordings[0]).sample(recent, round(share * len(recent)))
        edited = {
            each.review_id: replace(each, text=f"{each.text.rstrip('. ')}. {wording}")
            for each, wording in zip(chosen, cycle(wordings))
        }
        read = find_opinions(list(edited.values()), Safety(), self.workspace).opinions
        opinions = [each for each in self.opinions if each.review.review_id not in edited]
        opinions += assign(read, self.aspects, self.workspace)
        alerts = self.rising([edited.get(e.review_id, e) for e in self.reviews], opinions)
        members = {e.topic: {each.review.review_id for each in e.opinions} for e in alerts}
        hits = {t: ids for t, ids in members.items() if 2 * len(ids & edited.keys()) > len(ids)}
        held = edited.keys() & set().union(*hits.values())
        return f"{len(held)} of {len(edited)} in {list(hits)}" if hits else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--shuffles", type=int, default=200)
    parser.add_argument("--reviews", type=int, help="Take a sample of this many.")
    parser.add_argument("--days", type=int, default=7, help="In which complaints are planted.")
    parser.add_argument("--shares", type=float, nargs="*", default=[0.2, 0.05])
    parser.add_argument("--cache", type=Path, help="Keeps the models' results between runs.")
    given = parser.parse_args()

    options, recipe = ReadOptions(product="p"), recipe_choice(Treatment())
    with scratch_database([given.file], options, recipe, Progress()) as (database, _):
        reviews = [e for e in reviews_of(snapshot_of(database, "p")) if e.created_at and e.text]
    if given.reviews:
        reviews = random.Random(0).sample(reviews, given.reviews)
    models = LocalModels(ModelSettings().choice())
    models.load([*READING_ROLES, Role.VERIFIER], Progress())
    product = Product(reviews, Workspace(models=models, cache=DiskCache(given.cache)))

    print("As dated:", [each.topic for each in product.rising(reviews, product.opinions)])
    times = []
    for _ in range(5):
        started = time.process_time()
        product.rising(reviews, product.opinions)
        times.append(time.process_time() - started)
    print(f"{len(reviews):,} reviews take {statistics.median(times):.3f} s of processor time")
    false = sum(bool(product.shuffled(seed)) for seed in range(given.shuffles))
    print(f"{false} of {given.shuffles} shuffles raise a rising alert", flush=True)
    for share in given.shares:
        for name, wordings in COMPLAINTS.items():
            for used in (wordings[:1], wordings):
                result = product.planted(used, share, given.days)
                print(f"{share:.0%} {name}, wordings: {len(used)}: {result}", flush=True)


if __name__ == "__main__":
    main()
