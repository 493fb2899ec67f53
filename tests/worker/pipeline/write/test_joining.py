import pytest

from worker.pipeline.write.joining import contrasted, either, listed


@pytest.mark.parametrize(
    ("clauses", "text"),
    [
        (["it is light", "it is quiet", "it is cheap"], "it is light, quiet and cheap"),
        (["it is light", "it folds flat"], "it is light and folds flat"),
        (["it is not loud", "it is fast"], "it is not loud and it is fast"),
        (["the lid is firm", "the keys are firm"], "the lid and the keys are firm"),
        (["it is loud on high", "it is slow"], "it is slow and loud on high"),
        (
            ["the lid is firm", "the lid is wide", "it pours well"],
            "the lid is firm and wide, and it pours well",
        ),
    ],
)
def test_a_subject_is_shared_only_where_the_meaning_stays(clauses, text):
    assert listed(clauses) == text


def test_alternatives_share_their_subject():
    assert either(["it runs large", "it runs small"]) == "it runs large or runs small"
    assert either(["it is not warm", "it is hot"]) == "it is not warm or it is hot"


def test_the_other_sides_of_a_split_take_a_pronoun_for_the_same_subject():
    sides = contrasted(["the keys are firm", "the keys are soft", "the lid is soft"])
    assert sides == ["the keys are firm", "they are soft", "the lid is soft"]
