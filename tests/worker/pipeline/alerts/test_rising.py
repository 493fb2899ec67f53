import math
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.alerts import ON_A_NEW_TOPIC, ON_AN_ASPECT, START, burst, steady
from tests.support.pipeline import opinions_in, summarised, workspace_of
from worker.pipeline.alerts.finding import find_alerts
from worker.pipeline.alerts.values import Basis, Window
from worker.pipeline.alerts.windows import log_tail
from worker.pipeline.read.safety import Safety
from worker.pipeline.values import Review


def reviews_in(changes):
    return [Review(review_id=e.review_id, text=e.text, created_at=e.created_at) for e in changes]


def alerts_of(changes, **recipe):
    return summarised(*reviews_in(changes), **recipe).alerts


def ids_in(alert):
    return sorted(each.review.review_id for each in alert.opinions)


@pytest.mark.parametrize(
    ("text", "basis", "topic"),
    [
        (ON_AN_ASPECT, Basis.ASPECT, "battery"),
        ("The lid leaks.", Basis.TOPIC, "lid"),
        (ON_A_NEW_TOPIC, Basis.MEANING, "The zanzibar hinge wobbles"),
    ],
)
def test_a_new_complaint_raises_one_alert(text, basis, topic):
    [alert] = alerts_of(steady() + burst(text))
    assert (alert.kind, alert.rising.basis, alert.topic) == ("rising", basis, topic)
    assert ids_in(alert) == [f"new{n:02}" for n in range(8)]
    assert (alert.out_of, alert.rising.rise.earlier_count) == (7 * 3 + 8, 0)


def test_several_wordings_of_a_new_topic_are_one_alert():
    wordings = ["The hinge wobbles.", "The hinge wobbles badly.", "The left hinge wobbles."]
    planted = [e for n, text in enumerate(wordings) for e in burst(text, count=3, prefix=f"w{n}")]
    [alert] = alerts_of(steady() + planted)
    assert len(alert.opinions) == 9


def test_a_flood_that_outnumbers_all_earlier_reviews_is_recent():
    [alert] = alerts_of(steady(days=10) + burst(ON_AN_ASPECT, count=100))
    assert len(alert.opinions) == 100


def test_recent_means_months_for_a_slow_product():
    month = timedelta(days=30)
    [alert] = alerts_of(steady(step=month) + burst(ON_AN_ASPECT, step=month))
    assert alert.rising.rise.window.since.date() == (START + 59 * month - timedelta(179)).date()


@pytest.mark.parametrize(
    "extra",
    [
        [],
        burst(ON_AN_ASPECT, day=10),
        burst(ON_AN_ASPECT, count=2),
        burst("The battery is great."),
        [replace(each, created_at=None) for each in burst(ON_AN_ASPECT)],
    ],
    ids=["no change", "long ago", "too few", "praise", "undated"],
)
def test_nothing_rises(extra):
    assert alerts_of(steady() + extra) == ()


def test_a_sure_but_slight_rise_is_no_alert():
    def day(number, complaints):
        when = START + timedelta(days=number)
        texts = [ON_AN_ASPECT] * complaints + ["The display is great."] * (1000 - complaints)
        return [
            Review(review_id=f"{number}-{n}", text=t, created_at=when) for n, t in enumerate(texts)
        ]

    def found(reviews):
        return find_alerts(reviews, opinions_in(*reviews), Safety(), workspace_of())

    assert found(day(0, 400) + day(9, 550)) == []
    assert len(found(day(0, 400) + day(9, 650))) == 1


def test_dates_dealt_at_random_seldom_raise_an_alert():
    changes = steady() + [
        each
        for n in range(40)
        for each in burst(f"The part{'abcde'[n % 5]} wobbles.", prefix=f"p{n}-")
    ]
    reviews, workspace, raised = reviews_in(changes), workspace_of(), 0
    opinions, dates = opinions_in(*reviews), [each.created_at for each in reviews]
    assert find_alerts(reviews, opinions, Safety(), workspace)
    for seed in range(100):
        random.Random(seed).shuffle(dates)
        moved = {each: replace(each, created_at=d) for each, d in zip(reviews, dates, strict=True)}
        dealt = [replace(each, review=moved[each.review]) for each in opinions]
        raised += bool(find_alerts(list(moved.values()), dealt, Safety(), workspace))
    assert raised <= 2


def test_the_order_of_reviews_changes_nothing():
    reviews = reviews_in(steady() + burst(ON_A_NEW_TOPIC))
    opinions = opinions_in(*reviews)
    [one], [other] = (
        find_alerts(reviews[::step], opinions[::step], Safety(), workspace_of()) for step in (1, -1)
    )
    assert one == other


def test_words_that_may_not_be_quoted_name_no_topic():
    [alert] = alerts_of(steady() + burst(ON_A_NEW_TOPIC), never_quote=("zanzibar",))
    assert (alert.topic, alert.quoted, len(alert.opinions)) == (None, None, 8)


def test_the_tail_is_fishers():
    # Fisher's tea tasting: three or more of four cups right, among eight.
    window = Window(first_day=1, recent=4, earlier=4)
    assert math.exp(log_tail(3, 4, window)) == pytest.approx(17 / 70)
