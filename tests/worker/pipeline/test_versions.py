"""Cached results outlive the code that made them, so a step that changes needs a new version.

When one of these fails, raise the step's version in `recipe.py`, then record its new digest.
"""

import csv
from pathlib import Path

import pytest

from tests.support.pipeline import summarised, workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.cache import digest
from worker.pipeline.recipe import VERSIONS

DIGESTS = {
    "read 1": "66ccbcfc454f",
    "aspects 1": "2cd1d8c95f95",
    "points 1": "acb006dc5556",
    "verify 1": "7fa123599559",
    "write 1": "177248786512",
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
    return {
        "read": [(each.span, each.polarity, each.topics, each.clarity) for each in result.opinions],
        "aspects": [each.aspects for each in result.opinions],
        "points": prompts,
        "verify": [(each.text, [m.review.review_id for m in each.members]) for each in points],
        "write": [each.text for each in result.summaries],
        "paper": [each.text for each in summarised(*reviews[:20], profile="paper").summaries],
    }


@pytest.mark.parametrize("step", VERSIONS)
def test_a_steps_output_is_that_of_its_version(outputs, step):
    assert digest(repr(outputs[step]))[:12] == DIGESTS[VERSIONS[step]]
