"""The plan and its sentences, from reviews whose counts are known."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.pipeline import summarised, summary_of
from worker.pipeline.alerts import finding
from worker.pipeline.values import Review
from worker.pipeline.write.prose import quantifier

BATTERY, SCREEN = ("The battery is great.", 5), ("The screen is sharp.", 5)
SPEAKER, WIFI = ("The speaker is tinny.", 3), ("The wifi drops.", 2)


def text_of(*reviews, aspect="overall", **recipe):
    return summary_of(summarised(*reviews, profile="fused", **recipe), aspect).text


@pytest.mark.parametrize(
    ("count", "reviewers", "word"),
    [
        (1, 1, "one"),
        (2, 3, "two"),
        (5, 9, "most"),
        (5, 10, "many"),
        (4, 10, "some"),
        (3, 10, "a few"),
        (9, 1000, "a few"),
        (100, 1000, "some"),
        (150, 1000, "many"),
    ],
)
def test_quantifiers_come_from_the_counts(count, reviewers, word):
    assert quantifier(count, reviewers) == word


def test_it_leads_with_what_most_say_and_prefers_the_specific():
    text = text_of(*[("Love it.", 5)] * 30, *[BATTERY] * 12, *[SCREEN] * 8, *[WIFI] * 3)
    assert text.startswith("Customers say the battery is great and the screen is sharp.")
    assert text.endswith("However, a few say the wifi drops.")


def test_the_top_complaint_is_named_before_more_praise():
    text = text_of(*[BATTERY] * 30, *[SCREEN] * 20, *[WIFI] * 3, max_words=14)
    assert text == "Customers say the battery is great. However, a few say the wifi drops."


def test_one_gripe_among_many_reviews_is_left_out_and_among_few_is_one_reviewers():
    assert "wifi" not in text_of(*[BATTERY] * 30, WIFI)
    assert text_of(*[BATTERY] * 4, WIFI).endswith("one reviewer says the wifi drops.")


def test_a_split_is_said_to_be_one():
    text = text_of(*[BATTERY] * 9, *[SCREEN] * 5, *[("The screen is dim.", 2)] * 4)
    assert text == (
        "Customers say the battery is great. Opinions are split: some say the screen is sharp, "
        "others that it is dim."
    )


def test_an_uneven_split_names_its_larger_side():
    text = text_of(*[SCREEN] * 12, *[("The screen is dim.", 2)] * 4)
    assert text == "Most customers say the screen is sharp, but some say it is dim."


def test_two_complaints_that_clash_are_a_split():
    text = text_of(*[("It runs small.", 2)] * 5, *[("It runs large.", 2)] * 4)
    assert text == "Opinions are split: some say it runs small, others that it runs large."


def test_a_small_minority_is_never_all_that_a_summary_says():
    unquotable = [("The battery is great, see example.com.", 5)] * 9
    assert text_of(*unquotable, WIFI, WIFI) is None


def test_a_matter_is_spoken_of_once():
    text = text_of(*[SCREEN] * 9, *[("The screen is bright.", 5)] * 8, *[BATTERY] * 5)
    assert text == "Customers say the screen is sharp and the battery is great."


def test_what_few_of_many_say_is_not_what_customers_say():
    text = text_of(*[("Love it.", 5)] * 300, *[BATTERY] * 4, *[SCREEN] * 4)
    assert text == "A few customers say the battery is great and the screen is sharp."


def test_a_top_complaint_that_denies_a_point_is_set_against_it():
    text = text_of(*[SCREEN] * 30, *[("The screen is dim.", 2)] * 3)
    assert text == "Most customers say the screen is sharp, but a few say it is dim."


@pytest.mark.parametrize(("others", "reports", "named"), [(40, 2, True), (40, 1, False)])
def test_hazards_that_two_report_come_before_any_niggle(others, reports, named):
    hazards = [("It caught fire.", 1), ("It gave a shock.", 1)][:reports]
    text = text_of(*[BATTERY] * others, *[SPEAKER] * 9, *hazards)
    assert ("two reviewers report a safety problem" in text.partition("tinny")[0]) == named


def test_a_hazard_that_the_alert_does_not_bear_out_is_not_counted(monkeypatch):
    def only_fire(*given, find=finding.find_hazards):
        return {each: kind for each, kind in find(*given).items() if "fire" in each.text}

    monkeypatch.setattr(finding, "find_hazards", only_fire)
    hazards = [("It caught fire.", 1), ("It gave a shock.", 1)]
    assert "safety" not in text_of(*[BATTERY] * 9, *hazards)


def test_hazards_that_under_one_in_two_hundred_report_are_not_named():
    assert "safety" not in text_of(*[BATTERY] * 450, *[("It caught fire.", 1)] * 2)


def test_a_point_that_has_stopped_does_not_lead():
    texts = ["The wifi drops."] * 30 + ["The speaker is tinny."] * 12
    start = datetime(2026, 1, 1, tzinfo=UTC)
    dated = [
        Review(review_id=f"r{n}", text=text, rating=1, created_at=start + timedelta(days=n))
        for n, text in enumerate(texts)
    ]
    assert text_of(*dated) == (
        "Customers say the speaker is tinny. "
        "Older reviews say the wifi drops, but recent ones seldom do."
    )
    assert text_of(*((text, 1) for text in texts)).startswith("Customers say the wifi drops")


def test_a_sentence_counts_all_behind_it_and_cites_a_sample():
    result = summarised(*[BATTERY] * 12, *[SCREEN] * 8, profile="fused")
    (sentence,) = summary_of(result).sentences
    assert (sentence.review_count, len(sentence.evidence)) == (20, 10)


def test_a_never_quote_phrase_reaches_the_frames_too():
    assert "few" not in text_of(*[BATTERY] * 30, *[WIFI] * 3, never_quote=("a few",))


def test_a_side_that_far_more_raise_in_other_words_is_the_larger():
    others = [(f"The screen is bright {n} {n + 50} {n + 99}.", 5) for n in range(12)]
    text = text_of(*[SCREEN] * 5, *[("The screen is dim.", 2)] * 4, *others)
    assert text == "Many customers say the screen is sharp, but some say it is dim."


def test_where_most_complain_the_praise_is_one_point_and_never_manys():
    text = text_of(*[WIFI] * 30, *[BATTERY] * 7, *[SCREEN] * 6)
    assert text == "Customers say the wifi drops. However, some say the battery is great."


def test_quotes_fill_their_length_with_single_reviewers_points_and_prose_does_not():
    reviews = [(f"The {each} is great.", 5) for each in "wifi camera lid keyboard strap".split()]
    quoted = summary_of(summarised(*reviews, profile="fast")).text
    assert (quoted.count("great"), text_of(*reviews).count("the ")) == (5, 3)


def test_a_large_products_quotes_need_no_share_of_its_reviewers():
    result = summarised(*[BATTERY] * 600, *[SCREEN] * 4, profile="fast")
    assert summary_of(result).text == "The battery is great. The screen is sharp."
    assert "screen" not in text_of(*[BATTERY] * 600, *[SCREEN] * 4)
