import csv
from pathlib import Path

import pytest
from rouge_score.rouge_scorer import RougeScorer

from tests.support.pipeline import published_text, reviews_of, summarised, summary_of, workspace_of
from worker.pipeline.points.quoting import quote
from worker.pipeline.score import sentiment_score
from worker.pipeline.values import Polarity

with (Path(__file__).parents[3] / "examples/made-up-reviews.csv").open(encoding="utf-8") as file:
    TABLET = reviews_of(
        *(
            (row["text"], float(row["rating"]) if row["rating"] else None)
            for row in csv.DictReader(file)
            if row["product_id"] == "demo-tablet"
        )
    )


@pytest.fixture(scope="module", params=["fast", "fused", "fluent"])
def tablet(request):
    return summarised(*TABLET, profile=request.param, max_words=30)


def test_every_opinion_is_an_exact_span(tablet):
    assert len(tablet.opinions) > 40
    assert all(each.span.of(each.review.text) == each.text for each in tablet.opinions)


def test_every_sentence_cites_its_own_group_and_the_length_holds(tablet):
    written = [summary for summary in tablet.summaries if summary.text]
    assert len(written) > 10
    for summary in written:
        assert len(summary.text.split()) <= 30
        for sentence in summary.sentences:
            assert sentence.evidence
            assert set(sentence.evidence) <= set(summary.group.opinions)


def test_a_key_point_has_one_polarity_and_one_member_a_review(tablet):
    for point in (point for summary in tablet.summaries for point in summary.key_points):
        assert {member.polarity for member in point.members} == {point.polarity}
        assert len({member.review for member in point.members}) == len(point.members)


def test_rouge_agrees_with_rouge_score(tablet):
    scorer = RougeScorer(["rouge1", "rouge2"])
    for summary in (each for each in tablet.summaries if each.text):
        scores = [scorer.score(r.text, summary.text) for r in summary.group.reviews if r.text]
        for kind in ("rouge1", "rouge2"):
            for part in ("precision", "recall"):
                expected = sum(getattr(each[kind], part) for each in scores) / len(scores)
                assert getattr(summary.scores, f"{kind}_{part}") == pytest.approx(expected)


@pytest.mark.parametrize(("mean", "stars", "score"), [(4, 4, 1), (5, 0, 0), (2, 3, 0.6131)])
def test_sentiment_score_is_the_papers(mean, stars, score):
    assert sentiment_score(mean, stars) == pytest.approx(score, abs=1e-4)


def test_ratings_group_half_up_and_small_groups_have_counts_only():
    result = summarised(
        ("Great battery.", 4.5), ("Superb battery.", 5), ("", 5), ("Fine.", 2.5), "Meh"
    )
    groups = {(s.group.aspect, s.group.rating): len(s.group.reviews) for s in result.summaries}
    assert groups == {
        ("overall", 0): 5,
        ("overall", 5): 3,
        ("overall", 3): 1,
        ("battery", 0): 2,
        ("battery", 5): 2,
    }
    assert summary_of(result).group.mean_rating == 4.25
    assert summary_of(result, "battery").text is None
    assert summary_of(result, rating=5).text


def test_ratings_alone_give_counts_and_no_text():
    result = summarised(("", 5), ("", 4), ("", 1), aspects="auto", profile="fused")
    overall = summary_of(result)
    assert (overall.text, overall.group.positive_count, overall.group.negative_count) == (
        None,
        2,
        1,
    )


def test_one_word_reviews_are_scored():
    scores = summary_of(summarised("Great", "Great!", "Nice")).scores
    assert (scores.rouge1_recall, scores.rouge2_recall) == (pytest.approx(2 / 3), 0)


def test_the_order_of_reviews_does_not_matter():
    assert published_text(summarised(*TABLET)) == published_text(summarised(*reversed(TABLET)))


def test_a_second_run_asks_no_model():
    workspace = workspace_of()
    summarised(*TABLET, workspace=workspace, profile="fused", max_words=30)
    assert workspace.models.calls["clauses"]
    workspace.models.calls.clear()
    summarised(*TABLET, workspace=workspace, profile="fused", max_words=30)
    assert not workspace.models.calls


def test_a_review_that_repeats_a_point_has_nothing_written_again():
    workspace, same = workspace_of(), [("The battery is great.", 5)] * 5
    summarised(*same, workspace=workspace, profile="fused")
    workspace.models.calls.clear()
    summarised(
        *same, ("The battery is great. Bought in May.", 5), workspace=workspace, profile="fused"
    )
    assert workspace.models.calls == {"opinions": 1}


def test_fast_quotes_and_needs_no_writer():
    workspace = workspace_of()
    for summary in summarised(*TABLET, workspace=workspace).summaries:
        assert all(each.text == quote(each.evidence[0].text) for each in summary.sentences)
    assert not workspace.models.calls["clauses"]


@pytest.mark.parametrize("profile", ["fast", "fused", "fluent"])
def test_the_majority_leads_and_a_quarter_is_heard(profile):
    complaints = [
        f"The camera is {w}." for w in "terrible awful horrible poor useless junk".split()
    ]
    result = summarised(
        "The camera is excellent.", "Great camera.", *complaints, profile=profile, max_words=24
    )
    sides = [e.polarity for s in summary_of(result, "camera").sentences for e in s.evidence]
    assert (sides[0], sides[-1]) == (Polarity.NEGATIVE, Polarity.POSITIVE)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The lid is dishwasher safe", "The lid is not dishwasher safe"),
        ("This coat runs very small", "This coat runs very large"),
    ],
)
def test_opposite_claims_never_share_a_key_point(one, other):
    texts = [f"{claim}{end}" for claim in (one, other) for end in (".", " really.", " too!")]
    points = summary_of(summarised(*texts)).key_points
    sides = [{member.text.startswith(one) for member in point.members} for point in points]
    assert {True} in sides
    assert {False} in sides
    assert {True, False} not in sides


def test_a_common_complaint_put_in_many_ways_comes_before_a_rarer_one_put_alike():
    battery = ["died", "died", "died", "stopped", "was defective", "is useless", "is weak"]
    reviews = [
        *((f"The screen is great. Order {number}.", 5) for number in range(12)),
        *((f"The battery {fault}.", 1) for fault in battery),
        *(
            (f"The camera is {fault}.", 1)
            for fault in ("bad", "very bad", "really bad", "just bad")
        ),
    ]
    text = summary_of(summarised(*reviews, max_words=9)).text
    assert "battery" in text
    assert "camera" not in text
