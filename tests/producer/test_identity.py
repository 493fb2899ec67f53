import json
from datetime import date

import pytest

NAMES = ["product_id", "rating", "title", "text", "author", "created_at"]


def test_generated_ids_are_frozen(read):
    """If this fails, every stored review without an id of its own would be loaded again."""
    rows = read(
        f"{','.join(NAMES)}\n"
        "kettle,5,,Boils fast.,,\n"
        "kettle,4.5,Très bien,Quiet &amp; quick<br>🔥,Sam,2024-03-01T11:00:00+01:00\n"
        "kettle,,,No stars given.,,\n"
        "kettle,3,,,,\n"
        "kettle,3,,,,\n"
    )
    assert rows.values("review_id") == [
        "71ea0d10e6d4a798a01f",
        "a33289a837ba74317cc0",
        "85e84b1c4e6d3a07a448",
        "2afc81e84e62d1417137-1",
        "2afc81e84e62d1417137-2",
    ]


def test_same_review_has_one_id_in_every_format(read):
    text = "Café quality.\nBoils fast."
    table = f'{",".join(NAMES)}\nkettle,5,10,"{text}",42,2024-03-01\n'
    record = dict(zip(NAMES, ["kettle", 5.0, "10", text, 42, 1709251200], strict=True))
    files = [
        table,
        table.replace("\n", "\r\n").replace(",5,", ",5.0,"),
        table.replace("é", "e\u0301").encode("utf-16"),
        json.dumps(record),
        json.dumps([record | {"text": text.replace("\n", "\r\n")}]),
        {"Reviews": [NAMES, ["kettle", 5, 10, text, 42, date(2024, 3, 1)]]},
    ]
    assert len({read(content).rows for content in files}) == 1


def test_id_does_not_depend_on_cleaning(read):
    result = read("product_id,text\nkettle,Salt &amp; lime\nkettle,Salt & lime\n")
    assert result.values("text") == ["Salt & lime"] * 2
    assert result.report.added == 2


@pytest.mark.parametrize(
    ("rows", "reviews"),
    [
        (["5,,Good,Sam,"] * 2, 1),
        (["5,,Good,Sam,", "5,,Good,Kim,"], 2),
        (["5,,Good,,2024-01-01", "5,,Good,,2024-01-02"], 2),
        (["5,,,,"] * 3, 3),
        (["5,, ,,"] * 3, 3),
        (["5,,      ,,"] * 3, 3),
    ],
)
def test_identical_rows_are_duplicates_only_if_they_have_text(read, rows, reviews):
    report = read("\n".join([",".join(NAMES), *(f"kettle,{row}" for row in rows)])).report
    assert (report.added, report.duplicate) == (reviews, len(rows) - reviews)


@pytest.mark.parametrize(
    ("written", "stored"),
    [("007", "007"), ("1.10", "1.10"), ("12E5", "12E5"), (1078, "1078"), ("1078.0", "1078")],
)
def test_given_ids_stay_text(read, written, stored):
    [row] = read(json.dumps({"product_id": written, "review_id": written, "text": "Good"})).rows
    assert (row.product_id, row.review_id) == (stored, stored)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("7.12345E+12", "rounded by a spreadsheet"),
        (7.123456789012345e17, "rounded by a spreadsheet"),
        ("x" * 256, "the limit is 255"),
        ("a\x00b", "control character"),
        ("a\ud83d", "broken Unicode"),
        (["a"], "not text or a number"),
    ],
)
def test_unusable_id_rejects_its_row(read, written, cause):
    result = read(json.dumps({"product_id": "kettle", "review_id": written, "text": "Good"}))
    assert cause in result.rejections[1]


def test_null_written_as_a_word_is_not_an_id_that_rows_share(read):
    assert read("product_id,review_id,text\nk,NULL,Good\nk,NULL,Bad\n").report.added == 2
