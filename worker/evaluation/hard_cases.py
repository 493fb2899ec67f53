"""Made-up reviews of the kinds that fool simple tools: lists, hearsay, sarcasm and so on."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from worker.evaluation.bench import Bench, Results
from worker.pipeline.aspects.assigning import assign
from worker.pipeline.aspects.sets import built_in_sets
from worker.pipeline.cache import Workspace
from worker.pipeline.read.opinions import find_opinions
from worker.pipeline.read.safety import Safety
from worker.pipeline.recipe import READING_ROLES
from worker.pipeline.values import Polarity, Review

CASES = Path(__file__).parent / "hard-cases.jsonl"


def evaluate(_folder: Path, bench: Bench) -> Results:
    right = verdicts(bench.workspace(*READING_ROLES))
    return {"revsum": {"right": fmean(right.values()), "cases": len(right)}}


def verdicts(workspace: Workspace) -> dict[str, bool]:
    """A text is read rightly if its praise and complaints are exactly those listed."""
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    reviews = [Review(review_id=c["text"], text=c["text"], rating=c["rating"]) for c in cases]
    opinions = find_opinions(reviews, Safety(), workspace).opinions
    found: dict[str, set[tuple[str, Polarity]]] = defaultdict(set)
    for opinion in assign(opinions, built_in_sets()["electronics"], workspace):
        if opinion.polarity is not Polarity.NEUTRAL:
            found[opinion.review.text] |= {(each, opinion.polarity) for each in opinion.aspects}
    return {
        case["text"]: found[case["text"]] == set(map(tuple, case["opinions"]))
        or (case["none_is_also_right"] and not found[case["text"]])
        for case in cases
    }
