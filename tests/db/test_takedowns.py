import pytest

from db.hiding import hide, read_hides, unhide
from db.monitoring import unfinished
from db.reading import read_product
from db.removal import delete_product, delete_reviews
from db.requeueing import requeue
from db.tables import metadata, summaries
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    built_from,
    contents,
    deletion,
    drain,
    once,
    refresher_of,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)

REVIEWS = [*reviews_of("a"), review("a", "secret", SECRET)]
UNQUOTED = {"reviews", "opinions"}


def publish(database):
    store(database, REVIEWS)
    drain(database)


def counts(database):
    return [
        (row.aspect, row.rating, row.review_count, row.positive_count, row.negative_count)
        for row in rows(database, "summaries")
    ]


def with_text(database):
    return {
        row.aspect
        for name in ("summaries", "key_points")
        for row in rows(database, name)
        if row.text
    }


@pytest.mark.parametrize(
    "remove",
    [
        lambda database: delete_reviews(database, "a", ["secret"]),
        lambda database: store(database, [deletion("a", "secret")]),
    ],
    ids=["command", "ingest"],
)
def test_delete_removes_a_reviews_words_with_no_worker(database, remove):
    publish(database)
    quoting = {"summaries", "key_points", "citations", "cache"}
    assert tables_holding(database, SECRET_WORD) == UNQUOTED | quoting
    its_results = {row.key for row in rows(database, "cache_sources", review_id="secret")}
    speaker = read_product(database, "a").summary("speaker")

    remove(database)

    assert tables_holding(database, SECRET_WORD) == set()
    assert its_results.isdisjoint(row.key for row in rows(database, "cache"))
    assert read_product(database, "a").summary("speaker").text == speaker.text is not None
    drain(database)
    assert contents(database) == built_from(reviews_of("a"))


def test_delete_after_an_edit_removes_the_earlier_words_too(database):
    publish(database)
    store(database, [review("a", "secret", "Never mind.")])
    assert "summaries" in tables_holding(database, SECRET_WORD)
    delete_reviews(database, "a", ["secret"])
    assert tables_holding(database, SECRET_WORD) == set()


def test_delete_finds_results_that_were_first_made_for_a_copy(database):
    publish(database)
    store(database, [review("a", "secret", "Never mind."), review("a", "copy", SECRET)])
    drain(database)
    assert "cache" in tables_holding(database, SECRET_WORD)
    delete_reviews(database, "a", ["copy"])
    assert tables_holding(database, SECRET_WORD) == set()


@pytest.mark.parametrize("method", ["opinions", "meanings", "clauses", "entailment", "stars"])
def test_review_deleted_during_a_job_is_neither_published_nor_cached(database, method):
    store(database, REVIEWS)
    delete = once(lambda: delete_reviews(database, "a", ["secret"]))
    models = ScriptedModels(lambda called, _: called == method and delete())
    assert refresher_of(database, models).refresh()[0].outcome == "published"
    assert tables_holding(database, SECRET_WORD) == set()
    assert unfinished(database) == {"a": "due"}


def test_deleting_a_product_stops_its_job_and_leaves_only_bookkeeping(database):
    publish(database)
    store(database, [review("a", "new", "The keyboard is lovely.")])
    models = ScriptedModels(once(lambda: delete_product(database, "a")))
    assert drain(database, models) == ["lost"]
    left = {name for name in metadata.tables if rows(database, name)}
    assert left == {"work", "changes", "change_counter", "recipes"}


@pytest.mark.parametrize(("erase", "returning"), [(False, 7), (True, 0)])
def test_only_erased_reviews_stay_out_of_a_replay(database, erase, returning):
    publish(database)
    delete_reviews(database, "a", ["secret"], erase=erase)
    delete_product(database, "a", erase=erase)
    assert store(database, REVIEWS).added == len(rows(database, "reviews")) == returning


def test_review_can_be_erased_before_it_arrives(database):
    assert delete_reviews(database, "a", ["secret", "secret"], erase=True) == []
    publish(database)
    assert contents(database) == built_from(reviews_of("a"))


@pytest.mark.parametrize("aspect", ["", "camera"])
def test_hide_withholds_text_keeps_counts_and_outlasts_a_rebuild(database, aspect):
    publish(database)
    before, counted, aspects = contents(database), counts(database), with_text(database)
    shown = aspects - {aspect} if aspect else set()

    hide(database, "a", aspect, "", "legal")
    assert (with_text(database), counts(database)) == (shown, counted)
    assert {row.aspect for row in rows(database, "citations")} == shown
    requeue(database, ["a"], {})
    drain(database)
    assert (with_text(database), counts(database)) == (shown, counted)

    assert unhide(database, "a", aspect, "")
    assert not unhide(database, "a", aspect, "")
    drain(database)
    assert contents(database) == before


def test_hidden_review_is_counted_but_not_quoted(database):
    publish(database)
    counted = counts(database)
    hide(database, "a", "", "secret", "personal data")
    assert tables_holding(database, SECRET_WORD) == UNQUOTED | {"cache"}
    drain(database)
    assert tables_holding(database, SECRET_WORD) == UNQUOTED
    assert counts(database) == counted
    assert read_product(database, "a").summary().text


@pytest.mark.parametrize("scope", [("", ""), ("", "secret")], ids=["product", "review"])
def test_hide_outlasts_the_job_that_was_running(database, scope):
    store(database, REVIEWS)
    models = ScriptedModels(once(lambda: hide(database, "a", *scope, "legal")))
    assert refresher_of(database, models).refresh()[0].outcome == "published"
    assert tables_holding(database, SECRET_WORD) - {"cache"} == UNQUOTED


def test_hide_outlasts_deleting_the_product(database):
    publish(database)
    hide(database, "a", "", "", "legal")
    delete_product(database, "a")
    publish(database)
    assert with_text(database) == set()
    assert [(each.product_id, each.reason) for each in read_hides(database)] == [("a", "legal")]


@pytest.mark.parametrize(
    "take_down",
    [
        lambda database: delete_reviews(database, "a", ["secret"]),
        lambda database: hide(database, "a", "", "secret", "asked to"),
    ],
    ids=["delete", "hide"],
)
def test_takedown_blanks_every_summary_of_a_profile_that_need_not_cite(database, take_down):
    publish(database)
    with database.write() as connection:
        connection.execute(summaries.update().values(profile="paper"))

    take_down(database)

    assert {row.text for row in rows(database, "summaries")} == {None}
    drain(database)
    assert read_product(database, "a").summary("speaker").text
