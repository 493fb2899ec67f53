import pytest
from hypothesis import given
from hypothesis import strategies as st

from worker.pipeline.paper.splitting import MAX_CLAUSE_CHARS, split_clauses


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Crisp picture.Charger died in 1.5 days.", ["Crisp picture", "Charger died in 1.5 days"]),
        ("crisp picture.charger died on us", ["crisp picture", "charger died on us"]),
        ("The strap is not\nwide enough.", ["The strap is not\nwide enough"]),
        ("The strap is not\nVERY wide.", ["The strap is not\nVERY wide"]),
        ("Good grip\nAwful laces", ["Good grip", "Awful laces"]),
        ("Pros:\n- light\n- cheap\n\nCons:\n1. loud", ["light", "cheap", "loud"]),
        ("* * * NEWS * * * It died .", ["NEWS", "It died"]),
        ("Great screen but the fan whines", ["Great screen", "the fan whines"]),
        ("Nothing but trouble", ["Nothing but trouble"]),
        ("Not only light but also strong", ["Not only light but also strong"]),
        ("Although it is heavy, it rolls well.", ["it is heavy", "it rolls well"]),
        ("It hums, codes were...[11 22 33 44 55 66 77 88 99 10 20]", ["It hums, codes were"]),
        ("🔥 Superb lamp 🎉🎉 so bright", ["Superb lamp", "so bright"]),
        ("love it!! a bit dear", ["love it", "a bit dear"]),
        ("!!! 123", []),
    ],
)
def test_reviews_split_into_clauses(text, clauses):
    assert [span.of(text) for span in split_clauses(text)] == clauses


def test_an_endless_sentence_is_read_to_its_end():
    text = "we sat on the bus and " * 300 + "the hinge snapped"
    assert split_clauses(text)[-1].of(text) == "the hinge snapped"


@pytest.mark.parametrize("text", ["word " * 2000, "字" * 3000, "x" * 999])
def test_no_letter_is_lost_from_text_with_no_punctuation(text):
    kept = "".join(span.of(text) for span in split_clauses(text))
    assert kept.replace(" ", "") == text.replace(" ", "")


@given(st.lists(st.sampled_from([" but ", ". ", "\n", "é🎉", "a" * 130]) | st.text(), max_size=20))
def test_clauses_are_ordered_and_fit_the_models(parts):
    text, end = "".join(parts), 0
    for span in split_clauses(text):
        assert end <= span.start < span.end <= min(len(text), span.start + MAX_CLAUSE_CHARS)
        end = span.end
