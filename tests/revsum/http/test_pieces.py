from types import SimpleNamespace

from revsum.http.pages.pieces import excerpt, marked, sentences


def spans(*pairs):
    return [SimpleNamespace(start_char=start, end_char=end) for start, end in pairs]


def test_overlapping_spans_become_one_mark():
    pieces = marked("🔋 one two three", spans((10, 15), (2, 7), (3, 4), (6, 9)))
    assert "".join(piece.text for piece in pieces) == "🔋 one two three"
    assert [piece.text for piece in pieces if piece.is_marked] == ["one two", "three"]


def test_excerpt_keeps_the_marks_of_a_long_review_and_all_of_a_short_one():
    filler = "and so on " * 200
    before, mark, after = excerpt(marked(f"{filler}Superb. {filler}", spans((2000, 2006))))
    assert mark == ("Superb", True)
    assert before.text.startswith("… ")
    assert after.text.endswith(" …")
    assert len(before.text + after.text) < 500
    short = marked("It is superb, really.", spans((6, 12)))
    assert excerpt(short) == short


def test_excerpt_of_a_long_review_with_no_marks_is_its_opening():
    (opening,) = excerpt(marked("It began well " + "and so on " * 200, []))
    assert opening.text.startswith("It began well")
    assert opening.text.endswith(" …")
    assert excerpt(marked("Short.", [])) == [("Short.", False)]


def test_sentence_with_no_citation_is_kept_and_links_nowhere():
    rows = [(0, "A."), (0, "A."), (2, "C.")]
    cited = [SimpleNamespace(position=n, sentence=s, review_count=7) for n, s in rows]
    found = list(sentences(SimpleNamespace(text="A. B. C.", citations=cited)))
    assert [each for each in found if each.text] == [
        ("A.", 0, 7),
        (" B. ", None, None),
        ("C.", 2, 7),
    ]
