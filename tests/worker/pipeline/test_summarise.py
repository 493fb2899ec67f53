import csv
from pathlib import Path

import pytest
from rouge_score.rouge_scorer import RougeScorer

from tests.support.pipeline import published_text, reviews_of, summarised, summary_of, workspace_of
from tests.support.stand_in import StandInModels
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
    assert len(tablet.opinions) > 50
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
    scores = summary_of(summarised("Great", "Great!", "Excellent")).scores
    assert (scores.rouge1_recall, scores.rouge2_recall) == (pytest.approx(2 / 3), 0)


def test_the_order_of_reviews_does_not_matter():
    assert published_text(summarised(*TABLET)) == published_text(summarised(*reversed(TABLET)))


def test_a_second_run_asks_no_model():
    workspace = workspace_of()
    summarised(*TABLET, workspace=workspace, profile="fused", max_words=30)
    assert workspace.models.calls["condense"]
    workspace.models.calls.clear()
    summarised(*TABLET, workspace=workspace, profile="fused", max_words=30)
    assert not workspace.models.calls


def test_evidence_that_fits_needs_no_model():
    workspace = workspace_of()
    result = summarised(*["The battery is great."] * 3, workspace=workspace, profile="fused")
    assert summary_of(result).text == "The battery is great."
    assert not workspace.models.calls["condense"]


@pytest.mark.parametrize("profile", ["fused", "fluent"])
def test_an_invented_sentence_gives_way_to_quotes(profile):
    class Liar(StandInModels):
        def condense(self, texts, max_words):
            return ["The screen doubles as a pony." for _ in texts]

        chat = condense

    result = summarised(*TABLET, workspace=workspace_of(Liar()), profile=profile, max_words=20)
    assert "pony" not in published_text(result)
    assert summary_of(result).rejected == 1
    assert summary_of(result).text


def test_fluent_keeps_the_supported_sentence_and_drops_the_other():
    overall = summary_of(summarised(*["The battery is great."] * 3, profile="fluent"))
    assert (overall.text, overall.rejected) == ("Customers say the battery is great.", 1)


@pytest.mark.parametrize(
    ("draft", "published"),
    [
        ("They also say the battery is great.", "Customers say the battery is great."),
        ("However, some customers say the battery is great.", "Some customers say the battery"),
        ("Customers say the battery zip is great.", "The battery is great."),
        ("They say the battery is great and say the battery is great.", "The battery is great."),
    ],
)
def test_a_draft_that_would_read_badly_is_mended_or_dropped(draft, published):
    class Careless(StandInModels):
        def chat(self, conversations, max_words):
            return [draft for _ in conversations]

        def entailment(self, premises, claims):
            return [1.0 for _ in claims]

    workspace = workspace_of(Careless())
    result = summarised(*["The battery is great."] * 3, workspace=workspace, profile="fluent")
    assert summary_of(result).text.startswith(published)


def test_among_few_reviews_the_wording_that_others_share_is_quoted():
    result = summarised(
        "The strap is sturdy and the zip runs smoothly.",
        "I like that the strap is sturdy.",
        "Superb brass buckles adorn each corner.",
        "Happy that the zip runs smoothly.",
        max_words=9,
    )
    assert "buckles" not in summary_of(result).text


def test_a_new_review_finds_key_points_again_only_in_its_own_groups(monkeypatch):
    workspace, found = workspace_of(), []
    summarised(*TABLET, workspace=workspace)
    monkeypatch.setattr(
        "worker.pipeline.points.key_points.find_key_points",
        lambda group, *_: found.append((group.aspect, group.rating)) or (),
    )
    summarised(*TABLET, ("", 5), workspace=workspace)
    assert found == [("overall", 0), ("overall", 5)]


@pytest.mark.parametrize("profile", ["fast", "fused", "fluent"])
def test_the_majority_leads_and_a_quarter_is_heard(profile):
    complaints = [
        f"The camera is {w}." for w in "terrible awful horrible poor useless junk".split()
    ]
    result = summarised(
        "The camera is excellent.", "Great camera.", *complaints, profile=profile, max_words=12
    )
    sides = [sentence.evidence[0].polarity for sentence in summary_of(result, "camera").sentences]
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


def test_a_small_side_gets_few_sentences_however_much_it_has_to_say():
    parts = ("screen", "camera", "keyboard", "speaker")
    result = summarised(
        *[("Excellent battery.", 5)] * 12, *((f"The {each} is terrible.", 1) for each in parts)
    )
    sides = [sentence.evidence[0].polarity for sentence in summary_of(result).sentences]
    assert sides == [Polarity.POSITIVE, Polarity.NEGATIVE]


def test_a_list_of_adjectives_is_not_cut_at_its_comma():
    text = "The camera makes clear, detailed sound"
    assert [each.text for each in summarised(text).opinions if each.aspect == "camera"] == [text]


def test_each_aspect_of_a_clause_gets_its_own_words():
    result = summarised("Great screen, terrible battery. The keyboard and speakers are excellent.")
    assert {(each.aspect, each.text, each.polarity) for each in result.opinions} == {
        ("display", "Great screen", "positive"),
        ("battery", "terrible battery", "negative"),
        ("keyboard", "The keyboard and speakers are excellent", "positive"),
        ("speaker", "The keyboard and speakers are excellent", "positive"),
    }


def test_a_common_complaint_put_in_many_ways_comes_before_a_rarer_one_put_alike():
    battery = ["is dreadful", "died quickly", "stopped charging", "was defective", "is useless"]
    reviews = [
        *((f"The screen is great. Order {number}.", 5) for number in range(12)),
        *((f"The battery {fault}.", 1) for fault in battery),
        *((f"The camera is {fault}.", 1) for fault in ("bad", "very bad", "really bad")),
    ]
    text = summary_of(summarised(*reviews, max_words=9)).text
    assert "battery" in text
    assert "camera" not in text
