"""However the reviews got there, the rows are those of one run on the final reviews."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from db.removal import delete_product, delete_reviews
from tests.support.catalogue import (
    OPINIONS,
    SECRET,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    once,
    refresher_of,
    review,
    store,
)

SENTENCES = [SECRET, *(f"{each}." for _, text in OPINIONS for each in text[:-1].split(". "))]

products = st.sampled_from("aab")
review_ids = st.sampled_from(["r1", "r2", "r3", "r4", "r5"])
texts = st.lists(st.sampled_from(SENTENCES), max_size=3).map(" ".join)
writes = st.builds(review, products, review_ids, texts, st.sampled_from([None, 1, 4.5, 5]))
changes = st.one_of(writes, writes, st.builds(deletion, products, review_ids))
batches = st.lists(
    changes, min_size=1, max_size=6, unique_by=lambda each: (each.product_id, each.review_id)
)
ways = st.sampled_from(["ingest", "ingest", "ingest during a job", "command"])
steps = st.tuples(batches, ways, st.booleans())


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(st.lists(steps, min_size=2, max_size=8))
def test_any_history_ends_in_the_rows_of_one_run(database, monkeypatch, history):
    monkeypatch.setattr("worker.jobs.memories._LEAST_REVIEWS", 0)
    warm = refresher_of(database)
    for product_id in "ab":
        delete_product(database, product_id)
    final = {}

    def apply(batch, way):
        if way == "command":
            for each in batch:
                if each.deleted:
                    delete_reviews(database, each.product_id, [each.review_id])
                else:
                    store(database, [each])
        else:
            store(database, batch)
        final.update(((each.product_id, each.review_id), each) for each in batch)

    for batch, way, then_run in history:
        act = once(lambda batch=batch, way=way: apply(batch, way))
        if way == "ingest during a job":
            results = refresher_of(database, ScriptedModels(act)).refresh()
            assert "failed" not in [each.outcome for each in results]
        act()
        while then_run and warm.refresh():
            pass
    while warm.refresh():
        pass

    assert contents(database) == built_from([each for each in final.values() if not each.deleted])
