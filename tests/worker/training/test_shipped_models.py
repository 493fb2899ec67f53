"""Tuning the opinion reader, the clause writer and the matcher on a shop's own examples."""

import json
from pathlib import Path

import pytest

from worker.evaluation.hard_cases import CASES
from worker.pipeline.models.clauses.card import prompt
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.pipeline.values import Polarity
from worker.settings import ModelSettings
from worker.training.opinions.examples import made_up_examples

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

GROUP = {
    "polarity": "positive",
    "opinions": ["Nice color", "The shade is wide"],
    "points": {"the shade is nice": [0]},
}


def saved(*lines):
    Path("own.jsonl").write_text("\ufeff" + "".join(f"{json.dumps(e)}\r\n" for e in lines), "utf-8")
    return "own.jsonl"


def test_the_made_up_examples_load_and_hold_no_hard_case():
    texts = {each.text.lower() for each in made_up_examples()}
    assert len(texts) > 4000
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    assert texts.isdisjoint(each["text"].lower() for each in cases)


@pytest.mark.parametrize(
    ("model", "line", "cause"),
    [
        ("opinions", {"text": "Good lid"}, "line 1, opinions: Field required"),
        (
            "opinions",
            {"text": "Good lid", "opinions": [{"text": "Bad", "polarity": "negative"}]},
            "line 1: 'Bad' is not in the text",
        ),
        ("clauses", {**GROUP, "polarity": "neutral"}, "line 1, polarity"),
        ("matcher", {**GROUP, "pointless": [2]}, "numbered from 0 to 1"),
        ("matcher", {**GROUP, "points": {"it is red": []}}, "an opinion that makes it"),
    ],
)
def test_a_bad_example_is_refused_with_its_line(revsum, model, line, cause):
    finished = revsum("train", model, saved(line), "--output", "out")
    assert (finished.status, cause in finished.err) == (1, True)


@pytest.mark.parametrize("model", ["opinions", "clauses", "matcher"])
def test_missing_data_is_named(revsum, model):
    assert "--data" in revsum("train", model, "--output", "out").err
    assert "Cannot read nowhere" in revsum("train", model, "--data", "nowhere", "--output", "o").err


@pytest.mark.models
def test_the_reader_learns_a_shops_own_topic_and_keeps_what_it_knew(revsum, monkeypatch):
    monkeypatch.setattr("worker.training.opinions.course._LEAST_REHEARSED", 0)
    texts = [f"The {each} pings on every cast" for each in ("bail", "bail arm", "bail wire")]
    opinion = {"polarity": "negative", "topics": ["bail"]}
    own = saved(*({"text": each, "opinions": [{"text": each, **opinion}]} for each in texts))
    finished = revsum("train", "opinions", own, "--output", "out", "--epochs", 12, "--json")
    assert finished.json["last_loss"] < finished.json["first_loss"]

    models = LocalModels(ModelSettings(opinions_model="out").choice())
    models.load([Role.OPINIONS], Progress())
    found = models.opinions(["The bail pings on each cast.", "The screen is lovely."], [None] * 2)
    assert [(m.polarity, m.topics) for each in found for m in each.marks] == [
        ("negative", ("bail",)),
        ("positive", ("display",)),
    ]


@pytest.mark.models
def test_the_writer_learns_a_shops_own_wording(revsum, monkeypatch):
    monkeypatch.setattr("worker.training.points.examples._MOST_REHEARSED", 0)
    revsum("train", "clauses", saved(GROUP), "--output", "out", "--epochs", 5)
    models = LocalModels(ModelSettings(clauses_model="out").choice())
    models.load([Role.CLAUSES], Progress())
    asked = prompt(Polarity.POSITIVE, ["Nice color"], is_plural=False)
    assert models.clauses([asked])[0].text == "the shade is nice"


@pytest.mark.models
def test_the_matcher_learns_what_a_shop_counts_as_the_same(revsum, monkeypatch):
    def makers(**settings):
        models = LocalModels(ModelSettings(**settings).choice())
        models.load([Role.MATCHER], Progress())
        claim, *said = models.meanings(["the shade is nice", *group["opinions"]])
        return [each.likeness(claim) >= claim.reach for each in said]

    monkeypatch.setattr("worker.training.points.examples._MOST_REHEARSED", 0)
    group = {**GROUP, "opinions": ["Good awning", "Such a nice shade of red"]}
    revsum("train", "matcher", saved(group), "--output", "out", "--epochs", 12)
    assert (makers(), makers(matcher_model="out")) == ([False, True], [True, False])
