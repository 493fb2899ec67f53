import json

import pytest

from producer.errors import InputError

REVIEWS = [
    {"product_id": "P1", "rating": 5, "text": "Très bien"},
    {"product_id": "P1", "rating": 1, "text": "Broke", "replies": [{"text": "Sorry"}]},
]
LINES = [json.dumps(review, ensure_ascii=False) for review in REVIEWS]
SHAPES = {
    "lines": "\n".join(LINES),
    "lines as Windows saves them": "\r\n\r\n".join(LINES).encode("utf-8-sig"),
    "array": json.dumps(REVIEWS),
    "indented array": json.dumps(REVIEWS, indent=2).encode("utf-16"),
    "indented objects": "\n".join(json.dumps(review, indent=2) for review in REVIEWS),
    "holder": json.dumps({"count": 2, "tags": ["a"], "reviews": REVIEWS, "errors": []}),
    "holder with any key": json.dumps({"shop": {"name": "x"}, "export": REVIEWS}, indent=1),
    "nested holder": json.dumps({"response": {"reviews": REVIEWS}}),
    "holder with an item a line": '{"items": [\n' + ",\n".join(LINES) + "\n]}",
    "a page a line": "\n".join(json.dumps({"results": [review]}) for review in REVIEWS),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_rows(read, shape):
    result = read(SHAPES[shape], "export.txt")
    assert result.values("text") == ["Très bien", "Broke"]
    assert result.report.complete


@pytest.mark.parametrize("content", ["[]", '{"Results": []}'])
def test_empty_list_is_no_rows(read, content):
    assert read(content).report.read == 0


def test_long_array_is_read_across_blocks(read):
    reviews = [{"product_id": "P1", "text": "word " * number} for number in range(1, 400)]
    reviews.append({"product_id": "P1", "rating": "lots"})
    result = read(json.dumps({"total": 10**30, "reviews": reviews}, indent=1))
    assert result.report.added == 399
    assert list(result.rejections) == [4 + 399 * 4]


def test_key_that_first_appears_late_is_read(read):
    lines = ['{"product_id": "P1", "rating": 5}'] * 3000 + ['{"product_id": "P2", "text": "Late"}']
    report = read("\n".join(lines)).report
    assert (report.added, report.product_ids) == (3001, ("P1", "P2"))


def test_members_of_inner_objects_are_columns(read):
    [row] = read('{"product": {"id": "P1"}, "review": {"text": "Good", "stars": 4}}').rows
    assert (row.product_id, row.text, row.rating) == ("P1", "Good", 4)


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"product_id": "P1", "text": "Cut', "not valid JSON"),
        ("// a comment", "not valid JSON"),
        ("42", "not a JSON object"),
        ('["a", "b"]', "not a JSON object"),
        ('{"product_id": "P1", "text": ["a"]}', "text is a list"),
        ('{"product_id": "P1", "rating": ' + "9" * 5000 + "}", "too long"),
        ('{"product_id": "P1", "text": "a", "x": ' + "[" * 101 + "]" * 101 + "}", "100 levels"),
        ('{"product_id": "P1", "text": "a", "x": ' + "[" * 50_000, "100 levels"),
        ('{"product_id": "P1", "text": "' + "a" * 3_000_000 + '"}', "longer than the limit"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_line_is_rejected_and_the_others_load(read, bad, cause, position):
    result = read("\n".join([*LINES[:position], bad, *LINES[position:]]))
    assert result.report.added == 2
    assert cause in result.rejections[position + 1]


@pytest.mark.parametrize(("cut", "added"), [(1, 2), (30, 1)])
def test_array_cut_short_keeps_its_whole_items(read, cut, added):
    result = read(json.dumps(REVIEWS)[:-cut])
    assert (result.report.added, result.file.cut_short) == (added, True)


def test_two_lists_of_reviews_are_asked_about(read):
    with pytest.raises(InputError, match="both 'kettle' and 'lamp'"):
        read(json.dumps({"kettle": REVIEWS, "lamp": REVIEWS}))


def test_document_with_no_readable_item_is_an_error(read):
    with pytest.raises(InputError, match="100 levels"):
        read("[" * 50_000)
