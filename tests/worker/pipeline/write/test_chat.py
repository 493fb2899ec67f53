import pytest

from tests.support.pipeline import summarised, summary_of, workspace_of
from tests.support.stand_in import StandInModels

REVIEWS = [*[("The battery is great.", 5)] * 9, *[("The wifi drops.", 2)] * 3]
PRAISE, COMPLAINT = "Customers say the battery is great.", "However, a few say the wifi drops."


@pytest.mark.parametrize(
    ("draft", "published", "rejected"),
    [
        (f"Customers say that the battery is excellent. {COMPLAINT}", None, 0),
        (f"Customers say the battery is great for ponies. {COMPLAINT}", PRAISE, 1),
        (f"{PRAISE} However, many say the wifi drops.", PRAISE, 1),
        (f"Customers say the battery. {COMPLAINT}", PRAISE, 1),
        (f'Customers say "the battery is great" too. {COMPLAINT}', PRAISE, 1),
        (f"Customers say the battery is a great battery. {COMPLAINT}", PRAISE, 1),
        ("As a language model, I cannot", PRAISE, 0),
    ],
    ids=["sound", "invented", "inflated", "dropped", "misquoted", "repeated", "refused"],
)
def test_a_sentence_that_strays_gives_way_to_the_planned_one(draft, published, rejected):
    class Drafting(StandInModels):
        def chat(self, conversations, max_words):
            return [draft for _ in conversations]

    overall = summary_of(summarised(*REVIEWS, workspace=workspace_of(Drafting()), profile="fluent"))
    assert overall.text == (f"{published} {COMPLAINT}" if published else draft)
    assert overall.rejected == rejected
    assert [each.review_count for each in overall.sentences] == [9, 3]
