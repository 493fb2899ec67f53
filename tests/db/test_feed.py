import pytest

from db.feed import changes_after
from db.hiding import hide
from db.reading import read_product
from db.removal import delete_product, delete_reviews
from tests.support.catalogue import (
    between_queries,
    drain,
    review,
    reviews_of,
    store,
)


def feed(database, after=0, limit=100):
    found = changes_after(database, after, limit)
    return [(each.cursor, each.product_id, each.kind) for each in found]


def test_feed_has_every_change_to_published_rows(database):
    store(database, reviews_of("a"))
    delete_reviews(database, "a", ["r5"])
    assert feed(database) == []
    drain(database)
    store(database, [review("a", "new")])
    assert feed(database) == [(1, "a", "updated")]

    store(database, [review("a", "r0", "Edited.")])
    delete_reviews(database, "a", ["r1"])
    hide(database, "a", "", "", "legal")
    delete_product(database, "a")
    assert feed(database, 1, limit=3) == [(cursor, "a", "updated") for cursor in (2, 3, 4)]
    assert feed(database, 4) == [(5, "a", "deleted")]


def test_revision_does_not_repeat_after_a_delete(database):
    revisions = []
    for _ in range(2):
        store(database, [review("a", "r")])
        drain(database)
        product = read_product(database, "a")
        assert {each.revision for each in product.summaries} == {product.revision}
        revisions.append(product.revision)
        delete_reviews(database, "a", ["r"])
        assert read_product(database, "a") is None
    assert revisions == [1, 3]
    assert [kind for _, _, kind in feed(database)] == ["updated", "deleted"] * 2


@pytest.mark.parametrize("database_url", ["postgres"], indirect=True)
def test_product_is_read_from_one_snapshot(database):
    """On SQLite without write-ahead logging, the writer would wait for the reader."""
    store(database, reviews_of("a"))
    drain(database)
    whole = read_product(database, "a")
    with between_queries(lambda: delete_product(database, "a")):
        assert read_product(database, "a") == whole
    assert whole.summary().citations
