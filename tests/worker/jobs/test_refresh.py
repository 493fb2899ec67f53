import json
import logging
from dataclasses import replace

import pytest

from db.monitoring import read_failures, unfinished
from db.reading import discovered_of, read_product
from db.requeueing import requeue
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    drain,
    once,
    outcomes,
    refresher_of,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)
from worker.jobs.foreground import refresh_products
from worker.pipeline.errors import ModelError
from worker.pipeline.models.roles import Role
from worker.process.logs import JsonFormatter
from worker.settings import WorkerSettings


def recording(then=None):
    """Models whose `texts` lists what each method was given."""

    def record(method, texts):
        if then:
            then(method, texts)
        models.texts.setdefault(method, []).extend(texts)

    models = ScriptedModels(record)
    models.texts = {}
    return models


@pytest.fixture
def huge(monkeypatch):
    """A product whose reviews are each a chunk of work."""
    monkeypatch.setattr("worker.pipeline.read.opinions.CHUNK_CHARS", 10)
    monkeypatch.setenv("REVSUM_BATCH_REVIEWS", "5")
    return reviews_of("huge")


def test_job_publishes_rows_whose_spans_point_into_their_reviews(database):
    store(database, reviews_of("a"))
    assert drain(database) == ["published"]
    product = read_product(database, "a")
    overall, speaker = product.summary(), product.summary("speaker")
    assert (overall.review_count, overall.positive_count, overall.mean_rating) == (6, 3, 3.0)
    assert (speaker.review_count, speaker.negative_count) == (3, 3)
    assert speaker.citations
    assert all(
        "speaker" in each.quote and each.sentence in speaker.text for each in speaker.citations
    )
    texts = {each.review_id: each.text for each in reviews_of("a")}
    for row in rows(database, "opinions"):
        assert texts[row.review_id][row.start_char : row.end_char] == row.text
    [attempt] = rows(database, "attempts")
    assert {"fetch", "embed", "read", "consensus", "write", "publish"} <= set(attempt.stage_seconds)


def test_rebuild_with_nothing_changed_runs_no_model(database):
    store(database, reviews_of("a"))
    drain(database)
    requeue(database, ["a"], {})
    models = recording()
    assert drain(database, models) == ["published"]
    assert models.texts == {}


@pytest.mark.parametrize(
    "change",
    [review("a", "new", SECRET), review("a", "r0", SECRET), deletion("a", "r0")],
    ids=["add", "edit", "delete"],
)
def test_one_change_costs_only_its_review_and_the_summaries_it_alters(database, change):
    store(database, reviews_of("a"))
    first, second = recording(), recording()
    drain(database, first)
    store(database, [change])
    drain(database, second)

    read = [text for text in second.texts.get("opinions", []) if text != SECRET]
    assert (SECRET in second.texts.get("opinions", [])) != change.deleted
    # The rest that is read is the writer's new clauses.
    assert len(read) <= len(second.texts.get("clauses", []))
    for method in ("clauses", "stars"):
        assert set(second.texts.get(method, [])).isdisjoint(first.texts[method])
    written = {row.text for row in rows(database, "summaries") if row.text}
    assert set(second.texts["stars"]) == written - set(first.texts["stars"]) != written


def test_cache_holds_only_what_the_published_rows_need(database):
    store(database, reviews_of("a"))
    drain(database)
    needed = [row.key for row in rows(database, "cache")]
    for number in range(3):
        store(database, [review("a", "r0", f"The keyboard broke after {number} days.")])
        drain(database)
    store(database, reviews_of("a"))
    drain(database)
    assert [row.key for row in rows(database, "cache")] == needed


def test_interrupted_run_resumes_where_it_stopped(database, huge):
    def interrupt(method, texts):
        if huge[3].text.startswith(texts[0]):
            raise KeyboardInterrupt

    store(database, huge)
    first, second = recording(interrupt), recording()
    with pytest.raises(KeyboardInterrupt):
        drain(database, first)
    assert rows(database, "work")[0].attempts == 0
    drain(database, second)

    assert len(first.texts["opinions"]) == 3
    assert set(first.texts["opinions"]).isdisjoint(second.texts["opinions"])
    assert outcomes(database, "huge") == ["released", "published"]
    assert contents(database) == built_from(huge)


def test_long_job_makes_way_for_a_live_update(database, huge):
    store(database, huge)
    models = ScriptedModels(once(lambda: store(database, [review("small", "r")])))
    limits = WorkerSettings(job_slice_seconds=0)
    assert drain(database, models, limits=limits, max_attempts=1) == [
        "yielded",
        "published",
        "published",
    ]
    assert [row.product_id for row in rows(database, "changes")] == ["small", "huge"]


def test_long_job_finishes_under_a_stream_of_live_updates(database, huge):
    store(database, huge)
    refresher = refresher_of(database, limits=WorkerSettings(job_slice_seconds=0))
    for number in range(100):
        store(database, [review("small", "r", "", rating=1 + number % 2)])
        refresher.refresh()
        if "huge" not in unfinished(database):
            break
    assert outcomes(database, "huge")[-2:] == ["yielded", "published"]


def test_failing_product_keeps_its_old_rows_and_others_proceed(database):
    def fail(_method, texts):
        if SECRET in texts:
            raise ValueError("no good")

    store(database, reviews_of("a"))
    drain(database)
    old = rows(database, "summaries", product_id="a")
    store(database, [review("a", "secret", SECRET), *reviews_of("b")])
    drain(database, ScriptedModels(fail), retry_seconds=0)
    assert unfinished(database) == {"a": "failed"}
    assert outcomes(database, "a") == ["published", "failed", "failed", "failed"]
    assert rows(database, "summaries", product_id="a") == old


def test_product_that_a_model_server_refuses_blocks_no_other(database):
    def refuse(_method, texts):
        if SECRET in texts:
            raise ModelError("The chat server answered with status 400.")

    store(database, [review("refused", "r", SECRET)])
    store(database, reviews_of("b"))
    refresher = refresher_of(database, ScriptedModels(refuse), max_attempts=1)
    with pytest.raises(ModelError):
        refresher.refresh()
    assert refresher.refresh()[0].outcome == "published"
    assert unfinished(database) == {"refused": "due"}
    assert outcomes(database, "refused") == ["deferred"]


def test_product_whose_model_cannot_load_blocks_no_other(database):
    class WithoutChat(ScriptedModels):
        def load(self, roles, progress):
            if "chat" in roles:
                raise ModelError("Cannot load the chat model.")

    store(database, reviews_of("first"), profile="fluent")
    store(database, reviews_of("second"))
    refresher = replace(refresher_of(database, WithoutChat()), limits=WorkerSettings())
    with pytest.raises(ModelError):
        refresher.refresh()
    assert refresher.refresh()[0].outcome == "published"
    assert unfinished(database) == {"first": "due"}
    assert outcomes(database, "first") == []


def test_errors_and_logs_hold_no_review_text_or_password(database, caplog):
    url = "http://me:made-up-secret@localhost/v1"

    def fail(_method, texts):
        raise ValueError(f"{url} refused {texts!r}")

    store(database, [review("a", "secret", SECRET)])
    with caplog.at_level(logging.INFO, "worker"):
        drain(database, ScriptedModels(fail), max_attempts=1)

    [failure] = read_failures(database)
    assert failure.cause == "ValueError: http://me:***@localhost/v1 refused […]"
    assert "in fail\n" in failure.traceback
    assert tables_holding(database, SECRET_WORD) == {"reviews"}
    assert tables_holding(database, "made-up-secret") == set()
    lines = [json.loads(JsonFormatter().format(record)) for record in caplog.records[1:]]
    assert caplog.messages[0] == "models loaded on cpu in fp32"
    assert [(each["message"], each["product"], each["attempt"]) for each in lines] == [
        ("started", "a", 1),
        ("failed", "a", 1),
    ]
    assert lines[1]["cause"] == failure.cause


def test_run_takes_over_from_one_that_was_killed(database):
    store(database, reviews_of("a"))
    refresher_of(database, lease_seconds=0.3).queue.claim()
    [(product_id, result)] = refresh_products(refresher_of(database), ["a"])
    assert (product_id, result.outcome) == ("a", "published")
    assert outcomes(database, "a") == ["lost", "published"]


def test_run_finishes_the_other_products_when_one_profile_has_no_model(database):
    tried = []

    class NoCopycat(ScriptedModels):
        def load(self, roles, progress):
            if Role.COPYCAT in roles:
                tried.append(roles)
                raise ModelError("No Copycat.")

    for product_id in "abcd":
        store(database, reviews_of(product_id), profile="paper" if product_id in "ac" else "fast")
    with pytest.raises(ModelError, match=r"No Copycat\. Still due: a and 1 more\."):
        list(refresh_products(refresher_of(database, NoCopycat()), list("abcd")))
    assert unfinished(database, None) == {"a": "due", "c": "due"}
    assert len(tried) == 1


def test_discovered_aspects_are_stored_and_each_job_may_add_to_them(database):
    def names():
        return [each["name"] for each in discovered_of(database, "a")["aspects"]]

    store(database, reviews_of("a"), aspects="auto")
    drain(database)
    first = names()
    store(database, [review("a", "new", SECRET)], aspects="auto")
    drain(database)
    assert "battery" in first
    assert names() == [*first, "camera"]
