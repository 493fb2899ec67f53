import pytest

from worker.pipeline.points.quoting import clarity, quote
from worker.pipeline.values import Span


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("and overall , it ’ s what i wanted", "It’s what I wanted."),
        ("THE LID LEAKS", "The lid leaks."),
        ("iOS runs\nwell though", "iOS runs well."),
        ('fits a 13"', 'Fits a 13".'),
        ("(the strap frays", "The strap frays."),
    ],
)
def test_a_quote_is_tidied_into_a_sentence(text, quoted):
    assert quote(text) == quoted


@pytest.mark.parametrize(
    "text",
    [
        "It does too",
        "My wife took it to her sister",
        "which is nice",
        "A shame as the lid is good",
        "The hinge is that stiff",
        "Front facing lens",
        "Why is the lid stiff",
    ],
)
def test_words_that_cannot_stand_alone_score_low(text):
    plain = "The lid closes firmly"
    assert clarity(text, Span(0, len(text))) <= clarity(plain, Span(0, len(plain))) / 2


@pytest.mark.parametrize("slip", ["The keybaord is firm", "The signal keeps droping"])
def test_a_misspelling_scores_below_a_rare_word(slip):
    rare = "The escutcheon is firm"
    assert clarity(slip, Span(0, len(slip))) < 0.8 * clarity(rare, Span(0, len(rare)))
