import html

import ftfy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.fields.text import clean_line, clean_text

WORDS = st.lists(
    st.sampled_from(
        [
            "good",
            "<3",
            "a < b > c",
            "5>4",
            "R&D",
            "café",
            "it’s",
            "电池，很好",
            "🔋",
            "👨‍💻",
            "שלום",
        ]
    ),
    min_size=1,
).map(" ".join)
ANY_TEXT = st.lists(
    st.text(st.characters(exclude_categories=()), max_size=8)
    | st.sampled_from(["<br>", "</p>", "&amp;", "&#0;", "&#xD800;", "\r\n", "  ", "\x00", "<"])
).map("".join)


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("Loud.<br />Cheap.<br /><br />Fine.", "Loud.\nCheap.\n\nFine."),
        ("<p>One.</p><P class='x'>Two.</P>", "One.\n\nTwo."),
        ("<ul><li>Light</li><li>Loud</li></ul>", "Light\nLoud"),
        ('See <a href="/x?a=1&b=2" data-hook="link">this</a> <b>one</b>.', "See this one."),
        ("Fine<script>alert(1)</script><!-- note -->.", "Fine."),
        ("Salt &amp; pepper, 5&#34; &lt;3 &amp;amp; more", 'Salt & pepper, 5" <3 & more'),
        ("One&lt;br /&gt;two", "One\ntwo"),
        ("[[VIDEOID:9f3a]] Like my [[ASIN:B000000000 old kettle]].", "Like my old kettle."),
        ("Itâ€™s trÃ¨s bon", "It’s très bon"),
        ("Crisp\x00 display.", "Crisp display."),
        ("Half \ud83d emoji", "Half \ufffd emoji"),
        ("\x1b[31mRed\x1b[0m", "Red"),
        ("cafe\u0301", "café"),
        (" a\xa0 b\tc\u200b ", "a b c"),
        ("One. \r\n\r\n\r\n Two\rthree", "One.\n\nTwo\nthree"),
    ],
)
def test_markup_and_damage_are_removed(raw, clean):
    assert clean_text(raw) == clean


@pytest.mark.parametrize(
    "text",
    [
        "I <3 it",
        "a < b > c",
        "if x <b and y> z",
        "Press <Enter> <sigh>",
        "this&not that, AT&T",
        "“Fine” – it’s 25 ℃…",
        "电池很好，屏幕一般！",
        "می\u200cخواهم",
        "👨‍💻 ❤️",
        "First.\n\nSecond,\nwrapped.",
        "N/A",
    ],
)
def test_real_text_is_kept(text):
    assert clean_text(text) == text


def test_title_is_one_line():
    assert clean_line("Good<br>value\n") == "Good value"


@given(ANY_TEXT)
def test_any_text_becomes_storable_and_tidy(text):
    clean = clean_text(text)
    assert clean.encode().decode() == clean == clean.strip()
    assert not any(part in clean for part in ("\x00", "\r", "\t", "  ", " \n", "\n\n\n"))


@given(WORDS)
def test_words_survive_being_written_as_html(words):
    assert clean_text(words) == words
    assert clean_text(f"<p><b>{html.escape(words)}</b></p>") == words


@given(st.text("abcAZ09 .,'\"‘’“”–—…"))
def test_text_that_skips_repair_needed_none(text):
    assert clean_text(text) == " ".join(ftfy.fix_text(text, uncurl_quotes=False).split())
