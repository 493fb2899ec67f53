import pytest

from worker.pipeline.points.quoting import quote


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("it ’ s what i wanted , really", "It’s what I wanted, really."),
        ("THE LID LEAKS", "The lid leaks."),
        ("iOS runs\nwell", "iOS runs well."),
        ("The new charger does not work as well", "The new charger does not work as well."),
        ("Plus size fits badly", "Plus size fits badly."),
        ('fits a 13"', 'Fits a 13".'),
        ("the lid is great 🥳🥳", "The lid is great."),
        ("(the strap frays", "The strap frays."),
    ],
)
def test_a_quote_is_tidied_into_a_sentence(text, quoted):
    assert quote(text) == quoted
