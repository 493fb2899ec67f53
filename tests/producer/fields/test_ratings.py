import pytest
from hypothesis import given
from hypothesis import strategies as st

from producer.errors import RowError
from producer.fields.ratings import parse_rating


@pytest.mark.parametrize(
    ("written", "stars"),
    [
        *((each, 4) for each in (4, 4.0, " 4 ", "4.0", "4/5", "4 stars", "4-star", "４", "4e+00")),
        *((each, 4) for each in ("★★★★☆", "⭐️⭐️⭐️⭐️", "fourStar", "FOUR_STARS", "8/10", "80/100")),
        *((each, 4.5) for each in ("4,5", "★★★★½", "4,5 von 5 Sternen", "Rated 4.5 out of 5")),
        ("4.0 out of 5 stars", 4),
        ("1/10", 1),
    ],
)
def test_usual_spellings_are_read(written, stars):
    assert parse_rating(written).stars() == stars


@pytest.mark.parametrize("written", [None, "", " ", "n/a", "NULL", "NaN", "\\N", float("nan")])
def test_missing_rating_is_unrated(written):
    assert parse_rating(written) is None


@pytest.mark.parametrize(
    "written", [0, 0.5, 6, -1, "6/5", "4/0", "good", "about 5", "#DIV/0!", "inf", True, [5], "4-5"]
)
def test_anything_else_is_refused(written):
    with pytest.raises(RowError, match="rating"):
        parse_rating(written).stars()


@given(st.integers(10, 50), st.sampled_from(["{}", "{}/5", "{} out of 5 stars"]), st.booleans())
def test_spelling_does_not_change_the_rating(tenths, form, comma):
    number = f"{tenths // 10}{',' if comma else '.'}{tenths % 10}"
    assert parse_rating(form.format(number)).stars() == tenths / 10


@given(
    st.text() | st.text("0123456789.,/e ★☆") | st.floats() | st.integers(),
    st.sampled_from([None, 3, 5, 10, 100]),
)
def test_any_value_is_one_to_five_stars_or_unrated_or_refused(value, scale):
    try:
        rating = parse_rating(value)
        stars = rating and rating.stars(scale)
    except RowError:
        return
    assert stars is None or 1 <= stars <= 5
