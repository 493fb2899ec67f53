from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone
from threading import Barrier

import pytest

from db.monitoring import unfinished
from db.values import MAX_ID_LENGTH, StoreCounts
from tests.support.catalogue import deletion, drain, review, reviews_of, rows, store


def day(number):
    return number and datetime(2025, 1, number, tzinfo=UTC)


def version(text, number=None):
    return review("a", "r", text, updated_at=day(number))


def removal(number=None):
    return deletion("a", "r", day(number))


def test_each_change_is_counted_once(database):
    store(database, reviews_of("a"))
    changes = [reviews_of("a")[0], review("a", "r1"), deletion("a", "r2"), review("a", "new")]
    assert store(database, changes) == StoreCounts(added=1, changed=1, unchanged=1, deleted=1)


@pytest.mark.parametrize(
    ("history", "left"),
    [
        pytest.param([version("x", 1), version("y", 2)], ["y"], id="newer replaces"),
        pytest.param([version("x", 2), version("y", 1)], ["x"], id="older does not"),
        pytest.param([version("x", 2), version("y", 2)], ["y"], id="later of a tie"),
        pytest.param([version("x", 2), version("y"), version("z", 1)], ["y"], id="undated edit"),
        pytest.param([version("x", 2), removal(1)], ["x"], id="older deletion"),
        pytest.param([version("x", 2), removal(2), version("x", 2)], [], id="deletion wins a tie"),
        pytest.param([removal(2), version("x", 1)], [], id="deletion arrives first"),
        pytest.param([removal(2), version("x", 3), removal(2)], ["x"], id="restored"),
        pytest.param([removal(3), removal(1), version("x", 2)], [], id="old deletion replayed"),
        pytest.param([removal(3), version("x"), version("y", 2)], ["x"], id="undated return"),
        pytest.param([removal(3), version("x"), removal(1)], ["x"], id="return, old deletion"),
        pytest.param([version("x", 2), removal(), version("x", 2)], ["x"], id="undated deletion"),
    ],
)
def test_older_version_never_replaces_a_newer(database, history, left):
    for change in history:
        store(database, [change])
    assert [row.text for row in rows(database, "reviews")] == left


def test_replay_leaves_a_product_current(database):
    store(database, [version("The battery is great.", 1)])
    drain(database)
    store(database, [version("The battery is great.", 2), deletion("a", "never stored")])
    assert unfinished(database) == {}
    assert len(rows(database, "changes")) == 1


def test_new_category_or_recipe_makes_a_product_due(database):
    store(database, [review(each, "r", category="toys") for each in "abcd"])
    drain(database)
    store(database, [review("a", "r", category="tools"), review("b", "r", category="toys")])
    store(database, [review("c", "r")], max_words=30)
    store(database, [review("d", "r")])
    assert unfinished(database) == {"a": "due", "c": "due"}
    assert [row.category for row in rows(database, "products")] == ["tools", *["toys"] * 3]


def test_edit_removes_only_that_reviews_spans_at_once(database):
    store(database, reviews_of("a"))
    drain(database)
    names = ("opinions", "citations", "key_point_reviews")
    before = [rows(database, name) for name in names]
    store(database, [review("a", "r0", "Meh.")])
    for name, old in zip(names, before, strict=True):
        assert rows(database, name) == [row for row in old if row.review_id != "r0"] != old


def test_values_come_back_from_a_batch_as_they_went_in(database):
    moment = datetime(1999, 12, 31, 23, 59, 59, 123456, timezone(timedelta(hours=-7)))
    texts = ['"Quoted" \\u0000 \\x41 100%s', "null", "", "Très 👍\n\u2028'"]
    changes = [
        review("007", f"{number}.0", text, 1 + number / 3, created_at=moment)
        for number, text in enumerate(texts)
    ]
    store(database, changes)
    assert rows(database, "reviews") == [
        ("007", each.review_id, each.rating, "", each.text, moment, None, None) for each in changes
    ]


def test_longest_ids_fit_every_index(database):
    longest = "".join(chr(0x20000 + number * 157) for number in range(MAX_ID_LENGTH))
    store(database, [review(longest, longest[::-1])])
    assert drain(database) == ["published"]
    assert {row.review_id for row in rows(database, "citations")} == {longest[::-1]}


def test_batches_in_opposite_order_do_not_deadlock(database):
    products, together = [f"p{number}" for number in range(500)], Barrier(2, timeout=60)

    def write(name, ordered):
        for number in range(3):
            together.wait()
            store(database, [review(each, f"{name}{number}") for each in ordered])

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "xy", (products, products[::-1])))
    assert len(rows(database, "reviews")) == 3000
    assert {row.wanted_revision for row in rows(database, "work")} == {6}
