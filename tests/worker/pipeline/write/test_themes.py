"""What many raise in unlike words is told by its aspect."""

from datetime import UTC, datetime, timedelta

from tests.support.pipeline import summarised, summary_of
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.values import Review

SCREEN = ("The screen is sharp.", 5)
GRIPES = [
    (f"The battery {said}.", 2)
    for said in (
        "died on a ferry crossing",
        "is weak whenever frost comes",
        "drops overnight in standby mode",
        "rattles inside its plastic housing",
        "leaks some brown fluid",
        "is heavy for long hikes",
    )
]
PRAISE = [
    (f"The battery {said}.", 5)
    for said in (
        "lasts through any lecture",
        "is quick with solar panels",
        "is easy to swap outdoors",
        "is light for travel bags",
    )
]


def summary(*reviews, aspect="overall", profile="fused"):
    return summary_of(summarised(*reviews, profile=profile), aspect)


def test_a_common_complaint_that_no_point_holds_is_named_with_its_reviews():
    first, second = summary(*[SCREEN] * 20, *GRIPES).sentences
    assert first.text == "Customers say the screen is sharp."
    assert second.text == "However, many are unhappy with the battery."
    assert (second.review_count, len(second.evidence)) == (6, 5)
    assert all("battery" in each.text for each in second.evidence)


def test_a_rare_complaint_is_not_named():
    assert "battery" not in summary(*[SCREEN] * 80, *GRIPES).text


def test_an_aspect_that_more_praise_is_not_named_as_a_complaint():
    assert "unhappy" not in summary(*[SCREEN] * 20, *GRIPES[:4], *PRAISE).text


def test_a_complaint_that_a_point_states_is_not_named_again():
    text = summary(*[SCREEN] * 20, *GRIPES, *[("The battery is weak.", 2)] * 4).text
    assert "the battery is weak" in text
    assert "unhappy" not in text


def test_an_aspect_of_scattered_opinions_opens_with_their_balance():
    text = summary(*[SCREEN] * 20, *GRIPES, aspect="battery").text
    assert text.startswith("Comments on the battery are mostly negative.")


def test_mixed_comments_cite_both_sides():
    first, *_ = summary(*[SCREEN] * 20, *GRIPES, *PRAISE, aspect="battery").sentences
    assert (first.text, first.review_count) == ("Comments on the battery are mixed.", 10)
    assert {each.polarity for each in first.evidence} == {"positive", "negative"}


def test_a_hidden_review_counts_toward_a_theme_and_is_not_cited():
    gripes = [
        Review(review_id=f"g{n}", text=text, rating=rating, hidden=n > 0)
        for n, (text, rating) in enumerate(GRIPES)
    ]
    found = summary(*[SCREEN] * 20, *gripes)
    last = found.sentences[-1]
    assert (last.review_count, [each.review.review_id for each in last.evidence]) == (6, ["g0"])
    assert "g0" in found.sources


def test_a_theme_that_recent_reviews_do_not_raise_is_not_named():
    def text_of(reviews):
        start = datetime(2026, 1, 1, tzinfo=UTC)
        dated = (
            Review(review_id=f"r{n}", text=text, rating=stars, created_at=start + timedelta(n))
            for n, (text, stars) in enumerate(reviews)
        )
        return summary(*dated).text

    gripes = [(f"The battery died {n} {n + 50} {n + 99}.", 2) for n in range(15)]
    assert "unhappy with the battery" in text_of([*[SCREEN] * 25, *gripes])
    assert "unhappy" not in text_of([*gripes, *[SCREEN] * 25])


def test_among_quotes_one_reviewers_words_stand_for_a_theme():
    first, second = summary(*[SCREEN] * 20, *GRIPES, profile="fast").sentences
    assert (first.text, second.review_count) == (SCREEN[0], 1)
    assert (second.text, 2) in GRIPES


def test_where_only_one_side_of_a_mixed_aspect_has_a_point_the_other_is_counted():
    text = summary(*[("The battery is great.", 5)] * 8, *GRIPES, aspect="battery").text
    assert text == "Customers say the battery is great. However, many are unhappy with the battery."


def test_many_who_each_have_their_own_complaint_are_not_left_out():
    parts = "wifi camera speaker keyboard lid strap".split()
    gripes = [(f"The {each} is awful.", 1) for each in parts]
    assert summary(*[SCREEN] * 12, *gripes).text.endswith("However, many are disappointed.")
    assert "disappointed" not in summary(*[SCREEN] * 30, *gripes).text


def test_an_aspect_that_gathers_complaints_of_every_kind_is_no_theme():
    parts = "wifi camera speaker keyboard lid strap".split()
    gripes = [(f"The Acme {each} is awful.", 1) for each in parts]
    reviews = (*[SCREEN] * 30, *gripes)
    result = summarised(*reviews, profile="fused", aspects=(Aspect(name="acme"),))
    assert summary_of(result, "acme").group.negative_count == 6
    assert "acme" not in summary_of(result).text.lower()
