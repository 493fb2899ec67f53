import pytest

from producer.errors import InputError
from producer.options import DateOrder, ReadOptions


def test_ordinary_names_match_in_any_case_and_spacing(read):
    result = read(" SKU ,Star-Rating,REVIEW  TEXT,Headline,Colour\nP1,4,Boils fast.,Good,red\n")
    assert result.file.columns == {
        "product_id": ("SKU",),
        "rating": ("Star-Rating",),
        "title": ("Headline",),
        "text": ("REVIEW  TEXT",),
    }
    assert result.file.ignored_columns == ("Colour",)


def test_flag_names_numbers_or_turns_off_a_column(read):
    content = "sku,stars,remarks,other\nP1,4,Boils fast.,Quiet\n"
    assert read(content, columns={"text": "Other"}).values("text") == ["Quiet"]
    assert read(content, columns={"text": "4"}).values("text") == ["Quiet"]
    assert read(content, columns={"text": ""}).values("text") == [""]


def test_ratings_alone_and_deletions_alone_need_no_text(read):
    assert read("product_id,rating,date,verified\nP1,4,2024-03-01,y\n").values("rating") == [4]
    assert read("product_id,review_id,deleted\nP1,R1,t\n").values("deleted") == [True]


@pytest.mark.parametrize(
    ("header", "options", "message"),
    [
        ("sku,review,comment", {}, r"(?s)the text \(review, comment\).*--column text=review"),
        ("asin,sku,review", {}, "could be the product_id"),
        ("product_id,text,text", {}, "2 columns are named 'text'"),
        ("rating,title,review", {}, "--product ID"),
        ("sku,review,x", {"columns": {"rating": "mark"}}, "there is no column 'mark'"),
        ("sku,review,x", {"product": " "}, "--product is empty"),
    ],
)
def test_unclear_columns_are_asked_about(read, header, options, message):
    with pytest.raises(InputError, match=message):
        read(f"{header}\na,b,c\n", **options)


def test_product_option_is_for_files_with_no_product_column(read):
    assert read("review\nGood\n", product="P9").values("product_id") == ["P9"]
    result = read("sku,review\nP1,Good\n", product="P9")
    assert result.values("product_id") == ["P1"]
    assert "--product was not used" in result.file.notes[0]
    forced = read("sku,review\nP1,Good\n", product="P9", columns={"product_id": ""})
    assert forced.values("product_id") == ["P9"]


@pytest.mark.parametrize(
    "options",
    [{"columns": {"txt": "a"}}, {"rating_scale": 0}, {"encoding": "utf-9"}, {"encoding": "hex"}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError, match=r"^--"):
        ReadOptions(**options)


def ratings(*values):
    return "product_id,rating,text\n" + "".join(f"P1,{value},Fine\n" for value in values)


def test_ratings_up_to_ten_stop_the_file_until_the_scale_is_given(read):
    content = ratings(2, 4, 5, 8, 10)
    with pytest.raises(InputError, match=r"2 of 5 ratings are above 5.*--rating-scale 10"):
        read(content)
    assert read(content, rating_scale=10).values("rating") == [1, 2, 2.5, 4, 5]
    assert set(read(content, rating_scale=5).rejections) == {5, 6}


def test_one_slip_above_five_rejects_only_its_row(read):
    result = read(ratings(5, 9, 4))
    assert result.values("rating") == [5, 4]
    assert "rating 9 is not from 1 to 5" in result.rejections[3]


def dates(*values):
    return "product_id,rating,date\n" + "".join(f"P1,5,{value}\n" for value in values)


@pytest.mark.parametrize(("later", "month"), [("25/12/2024", 2), ("12/25/2024", 1)])
def test_a_later_row_settles_the_date_order_for_the_file(read, later, month):
    assert [row.created_at.month for row in read(dates("01/02/2024", later)).rows] == [month, 12]


@pytest.mark.parametrize("others", [(), ("25/12/2024", "12/25/2024")])
def test_date_order_is_asked_for_when_the_file_does_not_settle_it(read, others):
    content = dates("01/02/2024", *others)
    with pytest.raises(InputError, match="--date-order"):
        read(content)
    assert read(content, date_order=DateOrder.DAY_FIRST).rows[0].created_at.month == 2
