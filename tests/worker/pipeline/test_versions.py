"""Cached results outlive the code that made them, so a step that changes needs a new version.

When one of these fails, raise the step's version in `recipe.py`, then record its new digest.
"""

import csv
from pathlib import Path

import pytest

from tests.support.alerts import ON_A_NEW_TOPIC, ON_AN_ASPECT, burst, steady
from tests.support.pipeline import summarised, workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.cache import digest
from worker.pipeline.recipe import VERSIONS
from worker.pipeline.values import Review

DIGESTS = {
    "read 1": "9d1784aa9a5d",
    "aspects 1": "ba716edc231b",
    "alerts 1": "684c9a0903e1",
    "points 1": "b56bd3b665a3",
    "verify 1": "a6f71a53999e",
    "write 2": "d7b63f66b3e9",
    "paper 1": "943c048005c8",
}


@pytest.fixture(scope="module")
def outputs():
    example = Path(__file__).parents[3] / "examples/made-up-reviews.csv"
    with example.open(encoding="utf-8") as file:
        reviews = [(row["text"], float(row["rating"] or 3)) for row in csv.DictReader(file)]
    prompts = []

    class Recording(StandInModels):
        def clauses(self, asked):
            prompts.extend(asked)
            return super().clauses(asked)

    result = summarised(
        *reviews, workspace=workspace_of(Recording()), profile="fused", aspects="auto"
    )
    points = [each for summary in result.summaries for each in summary.key_points]
    changes = [*steady(), *burst(ON_AN_ASPECT), *burst(ON_A_NEW_TOPIC, prefix="other")]
    dated = [Review(review_id=e.review_id, text=e.text, created_at=e.created_at) for e in changes]
    return {
        "read": [(each.span, each.polarity, each.topics, each.clarity) for each in result.opinions],
        "aspects": [each.aspects for each in result.opinions],
        "alerts": [
            (each.topic, [opinion.review.review_id for opinion in each.opinions], each.out_of)
            for each in (*result.alerts, *summarised(*dated).alerts)
        ],
        "points": prompts,
        "verify": [(each.text, [m.review.review_id for m in each.members]) for each in points],
        "write": [each.text for each in result.summaries],
        "paper": [each.text for each in summarised(*reviews[:20], profile="paper").summaries],
    }


@pytest.mark.parametrize("step", VERSIONS)
def test_a_steps_output_is_that_of_its_version(outputs, step):
    assert digest(repr(outputs[step]))[:12] == DIGESTS[VERSIONS[step]]
