from dataclasses import replace

import pytest

from tests.support.pipeline import published_text, summarised, summary_of, workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.models.roles import Clause


def writing(clause):
    class Writer(StandInModels):
        def clauses(self, prompts):
            return [Clause(text=clause, confidence=1) for _ in prompts]

    return workspace_of(Writer())


def points_of(result, *group):
    return [(each.text, len(each.members)) for each in summary_of(result, *group).key_points]


def test_one_statement_has_one_count_and_the_ratings_share_it_out():
    result = summarised(
        *[("The battery is great.", 5)] * 4,
        *[("Excellent battery, really.", 4)] * 3,
        profile="fused",
    )
    [(text, count)] = points_of(result)
    assert count == 7
    assert points_of(result, "battery") == [(text, 7)]
    assert points_of(result, "overall", 4) == points_of(result, "battery", 4) == [(text, 3)]


def test_a_review_that_is_only_alike_is_not_counted():
    texts = ["The battery died in the rain."] * 3 + ["The battery died in the heat."]
    result = summarised(*texts, workspace=writing("the battery died in the rain"), profile="fused")
    assert points_of(result)[0] == ("The battery died in the rain.", 3)


def test_one_reviewers_figure_is_not_what_several_say():
    class Credulous(StandInModels):
        def entailment(self, premises, claims):
            return [1.0 for _ in claims]

        def clauses(self, prompts):
            return [Clause(text="the battery died after 8 months", confidence=1) for _ in prompts]

    texts = [f"The battery died after {n} months." for n in (8, 2, 3, 5, 6, 7)]
    result = summarised(*texts, workspace=workspace_of(Credulous()), profile="fused")
    assert {count for _, count in points_of(result)} == {1}
    assert summary_of(result).text == "Most customers are unhappy with the battery."


@pytest.mark.parametrize(
    "clause",
    ["the battery is great for ponies", "the battery", "the battery is great at example.com", ""],
    ids=["invented", "no opinion", "unsafe", "no point"],
)
def test_a_clause_that_fails_gives_way_to_a_quote_in_quotation_marks(clause):
    result = summarised(*["The battery is great."] * 3, workspace=writing(clause), profile="fused")
    assert summary_of(result).text == "One reviewer writes: “The battery is great.”"
    assert points_of(result) == [("The battery is great.", 3)]


def test_a_point_is_not_repeated_in_other_words():
    texts = ["The battery is great.", "Superb battery.", "The battery is amazing for travel."]
    assert published_text(summarised(*texts, profile="fused")).count("travel") == 0


def test_an_opinion_that_makes_two_points_of_a_sentence_is_cited_once():
    class Lenient(StandInModels):
        def meanings(self, texts):
            return [replace(each, reach=0.5) for each in super().meanings(texts)]

    texts = ["The lid is sturdy."] * 4 + ["The strap is soft."] * 4
    both = ["The lid is sturdy, the strap is soft."]
    result = summarised(*texts, *both, workspace=workspace_of(Lenient()), profile="fused")
    (sentence,) = summary_of(result).sentences
    assert [len(each.members) for each in sentence.points] == [5, 5]
    assert (sentence.review_count, len(sentence.evidence)) == (9, 9)


def test_the_matcher_is_not_trusted_where_the_verifier_disagrees_with_its_sample():
    class Lenient(StandInModels):
        def meanings(self, texts):
            return [replace(each, reach=0.1) for each in super().meanings(texts)]

    others = [f"The battery is heavy in room {n}." for n in range(30)]
    texts = ["The battery died."] * 3 + others
    result = summarised(*texts, workspace=workspace_of(Lenient()), profile="fused")
    assert ("The battery died.", 3) in points_of(result)
