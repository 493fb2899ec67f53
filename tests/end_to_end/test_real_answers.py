"""`ask` with the real models, on the made-up reviews."""

from pathlib import Path

import pytest

from revsum import Revsum

pytestmark = pytest.mark.models

DEMO = Path(__file__).parents[2] / "examples" / "made-up-reviews.csv"


def test_it_answers_what_reviews_speak_of_and_nothing_else(tmp_path):
    with Revsum(f"sqlite:///{tmp_path}/ask.db") as service:
        service.ingest(DEMO)
        first = service.ask("demo-laptop", "Is the fan loud?").answers[0]
        (source,) = service.reviews("demo-laptop", review_id=first.review_id).reviews
        assert "fan" in first.text
        assert first.text == source.text[first.start_char : first.end_char]
        assert service.ask("demo-laptop", "Does it work with a braille display?").answers == ()
        # The longest question, at a token a byte, still leaves the reader room.
        assert service.ask("demo-laptop", "ꙮ" * 83).answers == ()
