from dataclasses import replace

import pytest

from tests.support.alerts import HAZARD
from tests.support.pipeline import opinions_in, summarised, workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.alerts.finding import find_alerts
from worker.pipeline.models.roles import Reading, Role
from worker.pipeline.progress import Progress
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review
from worker.settings import ModelSettings


class Reader(StandInModels):
    """Sees a hazard in just the texts that it is given."""

    def __init__(self, *alarming):
        super().__init__()
        self.alarming = alarming

    def opinions(self, texts, stars):
        return [
            Reading(marks=tuple(replace(m, is_hazard=text in self.alarming) for m in each.marks))
            for text, each in zip(texts, super().opinions(texts, stars), strict=True)
        ]


def test_one_review_is_enough():
    [alert] = summarised("It caught fire.").alerts
    assert (alert.kind, alert.topic, alert.out_of) == ("safety", "fire or burning", 1)
    assert alert.quoted.text == "It caught fire"


def test_a_product_has_one_alert_for_all_its_hazards():
    texts = ("It caught fire. The plastic melted.", "It gave me an electric shock.", "It is great.")
    [alert] = summarised(*texts).alerts
    assert alert.topic == "fire or burning, sparks or shock"
    assert sorted(each.review.review_id for each in alert.opinions) == ["r0", "r1"]


def test_a_hazard_that_the_words_alone_do_not_show_is_no_alert():
    text = "I dropped it. The corner broke."
    assert summarised(text, workspace=workspace_of(Reader(text))).alerts == ()


def test_a_plain_hazard_that_the_reader_passes_over_is_an_alert():
    [alert] = summarised("It caught fire.", workspace=workspace_of(Reader())).alerts
    assert alert.topic == "fire or burning"


def test_a_hidden_review_raises_nothing():
    assert summarised(Review(review_id="r", text=HAZARD, hidden=True)).alerts == ()


def test_a_report_that_may_not_be_quoted_still_counts():
    [alert] = summarised(HAZARD, never_quote=("charger",)).alerts
    assert (alert.quoted, len(alert.opinions)) == (None, 1)


@pytest.mark.models
def test_the_real_models_tell_hazards_from_figures_of_speech():
    from worker.pipeline.models.local import LocalModels

    hazards = [
        "The kettle's base started smoking and the plug melted.",
        "Got a nasty electric shock when I touched the lamp.",
        "After a year the battery swelled up and pushed the screen out.",
        "A wheel came off the toy and my toddler nearly choked on it.",
        "My face broke out in a painful rash an hour after I used this cream.",
        "The ladder collapsed under me and I broke my wrist.",
        "There was a piece of glass in the jar and it cut my tongue.",
        "My dog vomited for two days after eating these treats.",
    ]
    others = [
        "It burns through the battery in two hours.",
        "I dropped the tablet and the screen shattered.",
        "The laptop runs a bit warm when I play games.",
        "I was shocked at how slow it is.",
        "This app crashed and burned after the update.",
        "It has a serious defect: the wifi never connects.",
        "The toaster burns the bread on every setting.",
        "Setting it up was a real headache.",
    ]
    models = LocalModels(ModelSettings().choice())
    models.load([Role.OPINIONS, Role.MATCHER, Role.VERIFIER], Progress())
    workspace = workspace_of(models)
    opinions = opinions_in(*((text, 1) for text in hazards + others), workspace=workspace)
    [alert] = find_alerts([each.review for each in opinions], opinions, Safety(), workspace)
    assert {each.review.text for each in alert.opinions} == set(hazards)
