import pytest

from tests.support.pipeline import workspace_of
from tests.support.stand_in import StandInModels
from worker.pipeline.paper.claims import plain_claims
from worker.pipeline.paper.entailment import Source, find_support
from worker.pipeline.values import Polarity

GRIP = Source(text="The grip is firm.", polarity=Polarity.POSITIVE, review_id="a")
LACES = Source(text="The laces broke after 2 weeks.", polarity=Polarity.NEGATIVE, review_id="b")


class Credulous(StandInModels):
    def entailment(self, premises, claims):
        return [1.0] * len(claims)


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        ("However, some customers report that it leaks.", ["It leaks."]),
        ("Hikers praise the grip and the laces.", ["I like the grip.", "I like the laces."]),
        (
            "Many find it light, but others dislike the zip.",
            ["I find it light.", "I dislike the zip."],
        ),
        (
            "They also compliment the grip, laces, and toe cap, saying that it fits well.",
            ["I like the grip.", "I like the laces.", "I like the toe cap.", "It fits well."],
        ),
        ("Hikers like the soft, thick leather.", ["I like the soft, thick leather."]),
        ("The grip and the laces are good.", ["The grip and the laces are good."]),
    ],
)
def test_a_sentence_comes_apart_into_plain_claims(sentence, claims):
    assert [claim.wordings[0] for claim in plain_claims(sentence)] == claims


def test_one_unsupported_part_sinks_the_sentence():
    both = "Customers say the grip is firm, but some say the laces broke."
    half = "Customers say the grip is firm, but some say the soles melted."
    cases = [(both, [GRIP, LACES]), (half, [GRIP, LACES])]
    assert find_support(cases, workspace_of()) == [(GRIP, LACES), ()]


@pytest.mark.parametrize(
    "sentence", ["The laces broke after 9 weeks.", "Customers praise the laces."]
)
def test_a_wrong_figure_or_side_is_caught_whatever_the_verifier_says(sentence):
    assert find_support([(sentence, [LACES])], workspace_of(Credulous())) == [()]
