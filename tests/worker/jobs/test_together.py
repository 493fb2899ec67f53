"""Small products are claimed together and share the models' batches."""

from contextlib import suppress

import pytest

from db.monitoring import report_alive, unfinished
from tests.support.catalogue import (
    SECRET,
    ScriptedModels,
    built_from,
    contents,
    outcomes,
    queue_of,
    refresher_of,
    review,
    reviews_of,
    store,
)
from worker.jobs.foreground import refresh_products
from worker.pipeline.errors import ModelError

PRODUCTS = ["a", "b", "c", "d"]


def catalogue():
    own = [review(each, "own", f"The keyboard on model {each} is awful.", 1) for each in PRODUCTS]
    return [*reviews_of(*PRODUCTS), *own]


def refresh(database, script):
    results = refresh_products(refresher_of(database, ScriptedModels(script)), PRODUCTS)
    return {product_id: result.outcome for product_id, result in results}


def test_small_products_share_batches_and_get_the_results_they_would_alone(database):
    store(database, catalogue())
    batches = []
    assert set(refresh(database, lambda _, texts: batches.append(texts)).values()) == {"published"}
    assert any({f"The keyboard on model {p} is awful" for p in "abcd"} <= set(b) for b in batches)
    assert contents(database) == built_from(catalogue())


def test_a_text_that_breaks_a_model_fails_only_its_own_product(database):
    def refuse(_method, texts):
        if any("zanzibar" in text for text in texts):
            raise ValueError("refused")

    store(database, [*catalogue(), review("c", "secret", SECRET)])
    assert refresh(database, refuse) == dict.fromkeys("abd", "published") | {"c": "failed"}


def test_an_interruption_gives_back_every_lease(database):
    def interrupt(_method, texts):
        if any("model c" in text for text in texts):
            raise KeyboardInterrupt

    store(database, catalogue())
    with pytest.raises(KeyboardInterrupt):
        refresh(database, interrupt)
    assert unfinished(database) == dict.fromkeys(PRODUCTS, "due")
    assert [outcomes(database, each) for each in PRODUCTS] == [["released"]] * 4


def test_a_worker_calls_each_model_no_more_often_for_several_products_than_for_one(sqlite_database):
    def calls(changes):
        made = []
        store(sqlite_database, changes)
        results = refresher_of(sqlite_database, ScriptedModels(lambda *c: made.append(c))).refresh()
        return len(results), len(made)

    assert calls(reviews_of(*PRODUCTS)) == (4, calls(reviews_of("alone"))[1])


def test_products_that_a_model_server_refused_together_are_then_tried_alone(sqlite_database):
    def refuse(_method, texts):
        if SECRET in texts:
            raise ModelError("The chat server answered with status 400.")

    store(sqlite_database, [review("a", "r"), review("b", "r", SECRET), review("c", "r")])
    refresher = refresher_of(sqlite_database, ScriptedModels(refuse), retry_seconds=0)
    for _ in range(4):
        with suppress(ModelError):
            refresher.refresh()
    assert unfinished(sqlite_database) == {"b": "due"}


def claimed(database, products=10, reviews=100, **settings):
    leases = queue_of(database, **settings).claim_several(products, reviews)
    return sorted(each.product_id for each in leases)


def test_a_batch_has_one_recipe_and_keeps_to_its_limits(database):
    store(database, [review("a", "r")])
    store(database, reviews_of("large"))
    store(database, [review("fast", "r")], profile="fast")
    for each in "bcd":
        store(database, [review(each, "r")])
    assert claimed(database, products=5, reviews=3) == ["a", "b", "c"]
    assert claimed(database, reviews=3) == ["large"]
    assert claimed(database) == ["fast"]


def test_a_product_that_has_failed_goes_alone(database):
    store(database, [review("a", "r")])
    queue_of(database, retry_seconds=0).claim().fail("cause", "", {})
    store(database, [review(each, "r") for each in "bc"])
    assert [claimed(database), claimed(database)] == [["a"], ["b", "c"]]


def test_with_one_attempt_each_product_goes_alone(sqlite_database):
    store(sqlite_database, catalogue())
    assert len(claimed(sqlite_database, max_attempts=1)) == 1


def test_a_short_queue_is_shared_among_the_workers(database):
    store(database, catalogue())
    for name in ("one", "two"):
        report_alive(database, name, 60)
    assert len(claimed(database)) == 2
