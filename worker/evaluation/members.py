"""Do the reviews that a key point counts really make it? An independent model judges a sample."""

import gzip
import json
import random
from pathlib import Path

from worker.evaluation.bench import Bench, Results
from worker.pipeline.recipe import PROFILE_ROLES
from worker.pipeline.summarise import summarise
from worker.pipeline.values import Review

_PRODUCTS = 4
_REVIEWS_A_PRODUCT = 200
_JUDGED = 400


def evaluate(folder: Path, bench: Bench) -> Results:
    """The models learnt from every other file of the folder, and these are from the rest."""
    files = sorted(folder.glob("*.json.gz"))[3 if bench.tuning else 1 :: 4][:_PRODUCTS]
    if not files:
        raise FileNotFoundError(2, "No product files", str(folder))
    workspace = bench.workspace(*PROFILE_ROLES[bench.recipe.profile])
    pairs, counted = [], 0
    for done, file in enumerate(files):
        bench.progress.product(file.name, done, len(files))
        for summary in summarise(read_reviews(file), bench.recipe, workspace).summaries:
            for point in summary.key_points:
                counted += len(point.members)
                # A quote follows from itself.
                others = (e for e in point.members if point.clause or e not in point.sources)
                pairs += [(member.text, point.text) for member in others]
    judged = random.Random(0).sample(pairs, min(_JUDGED, len(pairs)))
    bench.progress.begin("Judging members", None)
    verdicts = bench.judge.inferences([p for p, _ in judged], [claim for _, claim in judged])
    shares = {
        name: verdicts.count(label) / max(len(verdicts), 1)
        for name, label in (("entail", "entailment"), ("contradict", "contradiction"))
    }
    return {"revsum": {**shares, "members": counted, "judged": len(judged)}}


def read_reviews(file: Path) -> list[Review]:
    rows = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
    distinct = sorted({(row.get("review") or "", row["rating"]) for row in rows})
    sample = random.Random(0).sample(distinct, min(_REVIEWS_A_PRODUCT, len(distinct)))
    return [
        Review(review_id=str(index), text=text.strip(), rating=rating)
        for index, (text, rating) in enumerate(sample)
    ]
