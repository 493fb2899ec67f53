"""An update costs what changed, and ends in the rows of a rebuild."""

import pytest

from db.hiding import hide
from db.requeueing import requeue
from tests.support.catalogue import (
    OPINIONS,
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    drain,
    execute,
    refresher_of,
    review,
    rows,
    store,
    tables_holding,
    watching_statements,
)
from worker.jobs.memories import Memories
from worker.pipeline.read import opinions

LARGE = [
    review("a", f"r{number:03}", f"{text} Order {number}.", rating)
    for number, (rating, text) in enumerate(OPINIONS * 40)
]
NEW = review("a", "new", SECRET)


@pytest.fixture
def warm(sqlite_database):
    store(sqlite_database, LARGE)
    refresher = refresher_of(sqlite_database)
    refresher.refresh()
    return refresher


def rows_written(action):
    counts = []

    def watch(statement, parameters):
        assert not statement.startswith("DELETE") or " AND " in statement
        if statement.startswith(("INSERT", "DELETE")):
            counts.append(len(parameters) if isinstance(parameters, list) else 1)

    with watching_statements(watch):
        action()
    return sum(counts)


def test_a_new_review_leaves_the_others_rows_alone_even_with_a_new_worker(sqlite_database, warm):
    store(sqlite_database, [NEW])
    written = rows_written(lambda: drain(sqlite_database))
    assert 0 < written < 100 < len(rows(sqlite_database, "key_point_reviews")) / 10
    assert contents(sqlite_database) == built_from([*LARGE, NEW])


@pytest.mark.parametrize(
    "change",
    [NEW, review("a", "r000", SECRET, 2), deletion("a", "r003")],
    ids=["add", "edit", "delete"],
)
def test_a_warm_worker_goes_through_only_the_changed_review(
    sqlite_database, warm, monkeypatch, change
):
    def noting(review, *rest, make=opinions._opinion):
        gone_through.add(review.review_id)
        return make(review, *rest)

    gone_through = set()
    store(sqlite_database, [change])
    with monkeypatch.context() as patch:
        patch.setattr(opinions, "_opinion", noting)
        warm.refresh()
    assert gone_through == (set() if change.deleted else {change.review_id})
    final = {each.review_id: each for each in (*LARGE, change)}.values()
    assert contents(sqlite_database) == built_from([each for each in final if not each.deleted])


def test_a_warm_worker_does_not_read_back_the_rows_that_it_wrote(sqlite_database, warm):
    def reads_opinions(action):
        statements = []
        with watching_statements(lambda statement, _: statements.append(statement)):
            action()
        return any(each.startswith("SELECT opinions.review_id") for each in statements)

    store(sqlite_database, [NEW])
    assert not reads_opinions(warm.refresh)
    store(sqlite_database, [review("a", "newer")])
    assert reads_opinions(lambda: drain(sqlite_database))


@pytest.mark.parametrize("is_published", [False, True], ids=["unlinked", "by another worker"])
def test_a_warm_worker_mends_rows_that_changed_behind_its_back(sqlite_database, warm, is_published):
    """An edit is undone before this worker's next job."""
    first = LARGE[0]
    store(sqlite_database, [review("a", first.review_id, f"  Well. {first.text}", first.rating)])
    if is_published:
        drain(sqlite_database)
    store(sqlite_database, [first])
    warm.refresh()
    assert contents(sqlite_database) == built_from(LARGE)


def test_a_warm_worker_compares_every_row_once_another_has_published(sqlite_database, warm):
    before = contents(sqlite_database)
    requeue(sqlite_database, ["a"], {})
    drain(sqlite_database)
    execute(sqlite_database, "UPDATE opinions SET polarity = 'neutral'")
    requeue(sqlite_database, ["a"], {})
    warm.refresh()
    assert contents(sqlite_database) == before


def test_a_warm_worker_leaves_the_cache_whole_for_the_next(sqlite_database, warm):
    store(sqlite_database, [NEW])
    warm.refresh()
    requeue(sqlite_database, ["a"], {})
    models = ScriptedModels()
    assert drain(sqlite_database, models) == ["published"]
    assert not models.calls


@pytest.mark.parametrize("takedown", ["delete", "hide"])
def test_a_warm_worker_does_not_bring_back_what_was_taken_down(sqlite_database, warm, takedown):
    store(sqlite_database, [NEW])
    warm.refresh()
    assert "summaries" in tables_holding(sqlite_database, SECRET_WORD)
    if takedown == "delete":
        store(sqlite_database, [deletion("a", "new")])
    else:
        hide(sqlite_database, "a", "", "new", "asked to")
    warm.refresh()
    left = set() if takedown == "delete" else {"reviews", "opinions"}
    assert tables_holding(sqlite_database, SECRET_WORD) - {"cache"} == left
    assert takedown == "hide" or not tables_holding(sqlite_database, SECRET_WORD)


def test_the_product_that_was_summarised_longest_ago_is_forgotten_first():
    memories, given = Memories(1000), {}
    for product_id in "abac":
        given[product_id] = memories.take(product_id, "recipe")
        memories.give_back(product_id, "recipe", 400, given[product_id])
    assert memories.take("a", "recipe") is given["a"]
    assert memories.take("b", "recipe") is not given["b"]
    assert memories.take("c", "another recipe") is not given["c"]
