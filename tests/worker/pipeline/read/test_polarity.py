import pytest

from worker.pipeline.read.polarity import reservation


@pytest.mark.parametrize(
    ("text", "is_reservation"),
    [
        ("The screen is a little small for my taste", True),
        ("My only real gripe is the lid", True),
        ("So one star off for the keyboard", True),
        ("I just wish it had a strap", True),
        ("The screen is a little better than I hoped", False),
        ("This speaker is a little gem", False),
        ("I do not have one complaint about the lid", False),
    ],
)
def test_mild_words_can_be_a_complaint(text, is_reservation):
    assert bool(reservation(text)) is is_reservation
