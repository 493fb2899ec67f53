"""Files that no layout lists. Every review and name here is made up."""

import csv
import io
import json

import pytest

from producer.errors import UnsettledError

TEXTS = [
    "It boils fast, and the lid stays shut.",
    "Stopped working after a week",
    "Good value for the money!",
    "The handle gets far too hot to hold.",
    "Does what it says",
    "I would buy this one again.",
]
STARS = [5, 1, 4, 2, 4, 5]
DAYS = [f"2024-03-{day}" for day in range(14, 20)]
PRODUCTS = ["KT-100"] * 3 + ["KT-200"] * 3
PLACES = ["The Blue Door Grill House"] * 3 + ["Cafe Luna"] * 3
THUMBS = [5, 1, 5, 1, 5, 5]
IDS = [f"rv{number}x7" for number in (91, 17, 55, 23, 80, 42)]
PEOPLE = [f"Buyer {letter}" for letter in "ABCDEF"]


def table(columns, separator=",", *, header=True):
    stream = io.StringIO()
    body = zip(*columns.values(), strict=True)
    csv.writer(stream, delimiter=separator).writerows([columns, *body] if header else body)
    return stream.getvalue()


def lines(columns):
    records = []
    for values in zip(*columns.values(), strict=True):
        records.append({})
        for name, value in zip(columns, values, strict=True):
            *parents, key = name.split(".")
            inner = records[-1]
            for parent in parents:
                inner = inner.setdefault(parent, {})
            inner[key] = value
    return "\n".join(map(json.dumps, records))


def sheet(columns):
    return {"Tabelle": [["Export"], [], list(columns), *zip(*columns.values(), strict=True)]}


def spelled(form, values=STARS):
    return [form.format(value) for value in values]


def days(result):
    return [row.created_at and row.created_at.date().isoformat() for row in result.rows]


UNIX = [1710374400 + 86400 * day for day in range(6)]
GERMAN_DAYS = spelled("{}.03.2024", range(14, 20))
UNSEEN = {
    "German": table(
        {"Artikelnr": PRODUCTS, "Sterne": STARS, "Meinung": TEXTS, "Datum": GERMAN_DAYS}, ";"
    ),
    "French": sheet({"Réf": PRODUCTS, "Avis": TEXTS, "Note": spelled("{}/5"), "Jour": DAYS}),
    "Japanese": table({"商品": PRODUCTS, "評価": STARS, "本文": TEXTS, "日付": DAYS}, "\t"),
    "letters": table({"a": DAYS, "b": TEXTS, "c": PRODUCTS, "d": STARS, "e": PEOPLE}),
    "warehouse": table(
        {"RW": range(6), "MATNR": PRODUCTS, "ZTXT": TEXTS, "ZVAL": STARS, "ERDAT": DAYS}, "|"
    ),
    "terse": lines({"k": IDS, "p": PRODUCTS, "s": STARS, "t": TEXTS, "ts": UNIX}),
    "nested": lines(
        {"of.ref": PRODUCTS, "said.en.long": TEXTS, "said.pts": STARS, "meta.epoch": UNIX}
    ),
    "survey": table(
        {
            "Zeitstempel": spelled("{} 10:00:00", DAYS),
            "Which one did you get?": PRODUCTS,
            "How did we do?": ["★" * each + "☆" * (5 - each) for each in STARS],
            "Tell us more, please": TEXTS,
        }
    ),
    "shop": table(
        {
            "gadget": PRODUCTS,
            "blurb": TEXTS,
            "points": spelled("{}.0 out of 5 stars"),
            "logged": spelled("March {}, 2024", range(14, 20)),
            "claps": [0, 12, 0, 3, 0, 250],
            "real": [True, False] * 3,
            "href": spelled("https://shop.example/r/{}", IDS),
        }
    ),
    "titled": "Reviews\n\n"
    + table({"ding": PRODUCTS, "oordeel": TEXTS, "cijfer": STARS, "dag": DAYS, "taal": ["nl"] * 6}),
}


def assert_is_the_usual(result, products=PRODUCTS, ratings=STARS):
    assert (result.report.added, result.report.read) == (6, 6)
    assert result.values("text") == TEXTS[:5]
    assert result.values("product_id") == products[:5]
    assert result.values("rating") == ratings[:5]


@pytest.mark.parametrize("layout", UNSEEN)
def test_layout_with_unknown_names_loads_with_no_flag_and_says_how(read, layout):
    result = read(UNSEEN[layout])
    assert_is_the_usual(result)
    assert days(result) == DAYS[:5]
    assert any(note.startswith("Chosen by content: product_id=") for note in result.file.notes)
    assert result.report.warnings == ()


def test_unique_code_is_the_review_id_and_a_row_number_is_not(read):
    assert read(UNSEEN["terse"]).values("review_id") == IDS[:5]
    assert "review_id" not in read(UNSEEN["warehouse"]).file.columns


def test_found_id_that_repeats_after_all_loses_no_review(read):
    ids = [f"rv{number}" for number in (*range(30), 0)]
    texts = spelled("This is made-up review {}.", range(31))
    result = read(table({"sku": ["P1"] * 31, "k": ids, "text": texts}))
    assert (result.file.columns["review_id"], result.report.added) == (("k",), 31)


def test_date_under_an_unknown_name_tells_rows_apart(read):
    columns = {"userName": ["A Google user"] * 6, "score": [5] * 6, "content": ["Good"] * 6}
    result = read(table(columns | {"at": DAYS}), product="app")
    assert (result.report.added, days(result)) == (6, DAYS[:5])


@pytest.mark.parametrize("name", ["date", "wann"])
def test_loose_date_is_read_and_a_relative_one_is_counted(read, name):
    written = ["a month ago", "Stayed in February 2025", "Reviewed in India on 3 May 2021"]
    result = read(table({"sku": PRODUCTS[:3], "text": TEXTS[:3], name: written}))
    assert days(result) == [None, "2025-02-01", "2021-05-03"]
    assert (result.report.complete, result.report.unreadable) == (True, {"created_at": 1})
    assert "line 2: created_at 'a month ago' is not a date" in result.report.warnings[0]


@pytest.mark.parametrize(
    ("scraped", "posted"),
    [("timestamp", "review_posted_date"), ("date", "wann"), ("created_at", "posted_on")],
)
def test_time_of_scraping_gives_way_to_the_reviews(read, scraped, posted):
    columns = {scraped: ["2025-01-01 10:00"] * 6, "sku": PRODUCTS, "text": TEXTS, posted: DAYS}
    assert days(read(table(columns))) == DAYS[:5]


@pytest.mark.parametrize(
    ("pros", "cons", "body"),
    [("pros", "cons", "text"), ("review.reviewLikes", "review.reviewDislikes", "review.words")],
)
def test_pros_and_cons_become_labelled_parts_of_the_text(read, pros, cons, body):
    columns = {
        "sku": ["P1"] * 3,
        pros: ["Fast", ["Light", "Cheap"], "N/A"],
        cons: ["Loud", "", "Hot"],
    }
    assert read(lines(columns)).values("text") == [
        "Pros: Fast\n\nCons: Loud",
        "Pros: Light\nCheap",
        "Cons: Hot",
    ]
    labelled = read(lines(columns | {"who": ["Current employee, over a year"] * 2 + ["Left"]}))
    assert "text" not in labelled.file.columns
    with_body = read(lines(columns | {body: TEXTS[:3]}))
    assert with_body.rows[0].text == f"{TEXTS[0]}\n\nPros: Fast\n\nCons: Loud"


@pytest.mark.parametrize("name", ["rating", "voted_up"])
@pytest.mark.parametrize(
    ("up", "down"), [(1, 0), (True, False), ("Recommended", "Not Recommended"), ("👍", "👎")]
)
@pytest.mark.parametrize("form", [table, lines])
def test_thumbs_are_five_stars_and_one(read, name, up, down, form):
    thumbs = [up if each == 5 else down for each in THUMBS]
    assert_is_the_usual(read(form({"sku": PRODUCTS, name: thumbs, "text": TEXTS})), ratings=THUMBS)


def test_ones_are_not_thumbs_among_stars_even_in_a_sorted_file(read):
    assert read("sku,rating\nP1,1\nP1,1\n").values("rating") == [1, 1]
    result = read("sku,rating\nP1,0\n" + "P1,1\n" * 21_000 + "P1,4\n")
    assert (result.values("rating"), result.report.rejected) == ([1] * 5, 1)


@pytest.mark.parametrize(
    ("name", "products"),
    [
        ("business_id", ["x9Qz_k"] * 3 + ["Ab-77"] * 3),
        ("app_id", ["570"] * 6),
        ("Restaurant", PLACES),
        ("productAsin", spelled("B00000000{}", range(6))),
    ],
)
def test_product_is_found_under_other_names(read, name, products):
    content = table({name: products, "country": ["US"] * 6, "stars": STARS, "words": TEXTS})
    assert_is_the_usual(read(content), products)
    assert read(content, product="mine").report.product_ids == ("mine",)


def test_name_and_version_are_found_beside_the_id(read):
    columns = {"app_name": ["Note Pad"] * 6, "app_id": ["570"] * 6, "os_version": [14] * 6}
    [row, *_] = read(table(columns | {"clientVersion": ["5.12.10"] * 6, "text": TEXTS})).rows
    assert (row.product_id, row.product_name, row.version) == ("570", "Note Pad", "5.12.10")
    assert row.created_at is None


def test_variants_stay_apart_with_a_note_of_the_flag_that_joins_them(read):
    content = table({"product_id": PRODUCTS, "product_parent": ["77001"] * 6, "text": TEXTS})
    result = read(content)
    assert result.report.product_ids == ("KT-100", "KT-200")
    assert "--column product_id=product_parent" in result.file.notes[-1]
    assert read(content, columns={"product_id": "product_parent"}).report.product_ids == ("77001",)


@pytest.mark.parametrize("name", ["ReviewText", "words"])
def test_content_overrules_a_misleading_name(read, name):
    verdicts = ["Recommended" if each == 5 else "Not Recommended" for each in THUMBS]
    result = read(table({"sku": PRODUCTS, "Review": verdicts, name: TEXTS}))
    assert_is_the_usual(result, ratings=THUMBS)


def test_id_that_many_reviews_share_is_the_products(read):
    assert_is_the_usual(read(table({"id": PRODUCTS, "rating": STARS, "text": TEXTS})))


def test_nested_rating_and_text_are_found(read):
    columns = {"sku": PRODUCTS, "ratings.service": STARS[::-1], "ratings.overall": STARS}
    assert_is_the_usual(read(lines(columns | {"text.cut": TEXTS[::-1], "text.full": TEXTS})))


def test_found_rating_out_of_a_hundred_is_scaled(read):
    columns = {"sku": PRODUCTS, "buyerEval": [20 * each for each in STARS], "buyerFeedback": TEXTS}
    result = read(lines(columns))
    assert_is_the_usual(result)
    assert "out of 100" in result.file.notes[-1]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_file_with_no_header_is_read_by_content_or_by_number(read, separator):
    dates = spelled("{}-03-2024", range(14, 20))
    content = table({1: dates, 2: STARS, 3: TEXTS}, separator, header=False)
    for columns in ({}, {"text": "3", "rating": "2"}):
        result = read(content, product="P1", columns=columns)
        assert_is_the_usual(result, ["P1"] * 6)
        assert days(result) == DAYS[:5]


def test_row_that_spells_a_column_name_is_no_header(read):
    result = read(
        "26-11-2019,5,Lovely evening\n27-11-2019,2,Review\n28-11-2019,4,Good food here\n",
        product="P1",
    )
    assert result.values("text") == ["Lovely evening", "Review", "Good food here"]


def test_header_can_be_denied(read):
    content = "boils fast and pours well\nleaks at the handle\n"
    assert read(content, product="P1", header=False).report.added == 2


def test_plain_words_that_repeat_are_offered_as_the_product_and_not_assumed(read):
    with pytest.raises(UnsettledError, match="Zweig: 'The Blue Door") as error:
        read(table({"Zweig": PLACES, "text": TEXTS}))
    assert error.value.flags == ("--column", "product_id=Zweig")


def test_prose_that_may_be_a_reply_is_asked_about_and_not_dropped(read):
    with pytest.raises(UnsettledError) as error:
        read(table({"sku": PRODUCTS, "rating": STARS, "response": TEXTS}))
    assert error.value.flags == ("--column", "text=response")


def test_unused_prose_ratings_and_dates_are_warned_of(read):
    used = {"sku": PRODUCTS, "text": TEXTS, "rating": STARS, "review_date": DAYS}
    spare = {"extra": TEXTS[::-1], "comfort": STARS[::-1], "bought": DAYS, "shop_reply": TEXTS}
    warnings = read(table(used | spare)).report.warnings
    assert [each.split("--column ")[1] for each in warnings] == [
        "text=extra.",
        "rating=comfort.",
        "created_at=bought.",
    ]


def test_file_whose_names_suffice_is_not_stopped_by_its_other_columns(read):
    others = {"x": STARS, "y": STARS[::-1], "z": ["01/02/2024"] * 6}
    result = read(table({"sku": PRODUCTS, "text": TEXTS} | others))
    assert (result.report.added, result.rows[0].rating, days(result)[0]) == (6, None, None)
    assert all(flag in " ".join(result.report.warnings) for flag in ("rating=x", "--date-order"))


@pytest.mark.parametrize(
    ("name", "values", "reviews"),
    [
        ("country", ["US", "DE", "US"], 2),
        ("date", ["a day ago", "a year ago", "a day ago"], 2),
        ("version", ["1.1", "1.2", "1.3"], 3),
        ("helpful_votes", [1, 7, 9], 1),
        ("scraped_at", DAYS[:3], 1),
    ],
)
def test_rows_that_differ_in_an_unread_column_are_different_reviews(read, name, values, reviews):
    assert (
        read(table({"sku": ["P1"] * 3, "text": ["Good"] * 3, name: values})).report.added == reviews
    )


def test_dropping_much_of_a_file_is_warned_of(read):
    [warning] = read("sku,text\n" + "P1,Good\n" * 4).report.warnings
    assert warning.startswith("3 of 4 rows (75%) were not stored")


@pytest.mark.parametrize(
    ("field", "value"),
    [("title", "x" * 10_001), ("category", ["a"]), ("updated_at", "later"), ("version", [1])],
    ids=["title", "category", "updated_at", "version"],
)
def test_bad_optional_field_does_not_cost_the_review(read, field, value):
    report = read(json.dumps({"product_id": "P1", "text": "Good", field: value})).report
    assert (report.added, report.unreadable) == (1, {field: 1})
