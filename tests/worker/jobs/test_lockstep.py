import threading

import pytest

from db.monitoring import unfinished
from tests.support.catalogue import (
    SECRET,
    ScriptedModels,
    built_from,
    contents,
    outcomes,
    refresher_of,
    review,
    reviews_of,
    store,
)
from tests.support.servers import wait_until
from worker.jobs.foreground import refresh_products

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
    assert any({f"The keyboard on model {p} is awful" for p in "bcd"} <= set(b) for b in batches)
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
    assert unfinished(database) == dict.fromkeys("bcd", "due")
    assert [outcomes(database, each) for each in "bcd"] == [["released"]] * 3


def test_a_second_interruption_leaves_no_job_holding_its_lease(database, monkeypatch):
    def join(thread, timeout=None, join=threading.Thread.join):
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        join(thread, timeout)

    def interrupt(_method, texts):
        if any("model c" in text for text in texts):
            monkeypatch.setattr(threading.Thread, "join", join)
            raise KeyboardInterrupt

    store(database, catalogue())
    with pytest.raises(KeyboardInterrupt):
        refresh(database, interrupt)
    monkeypatch.undo()
    assert wait_until(lambda: unfinished(database) == dict.fromkeys("bcd", "due"), "all are due")
