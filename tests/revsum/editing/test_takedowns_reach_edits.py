import pytest

from db.tables import OF_TEXT, editing, metadata, work
from revsum import InputError, NotFoundError, Treatment
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    deletion,
    drain,
    once,
    refresher_of,
    review,
    rows,
    tables_holding,
)
from tests.support.edits import OWN_WORDS, add, publish, store_as_is, summary_of
from tests.support.stand_in import StandInModels
from worker.jobs.model_holder import ModelHolder
from worker.settings import ModelSettings

QUOTING = "One buyer found it wonderful for photographing Zanzibar marmosets!"
EDITS = {"history", "pins", "originals"}

takedowns = pytest.mark.parametrize(
    ("take_down", "left"),
    [
        (lambda service, _: service.delete("a", "secret", erase=True), set()),
        (lambda _, database: store_as_is(database, deletion("a", "secret")), set()),
        (
            lambda service, _: service.hide("a", review_id="secret", reason="asked to"),
            {"reviews", "opinions", "cache"},
        ),
    ],
    ids=["erase", "ingest", "hide"],
)


@pytest.fixture
def edited(service, database):
    """The review's words are in a pinned, an earlier, a left-out and the shop's own text."""
    add(database, "The camera is terrible in the dark.", rating=1)
    service.pin("a", aspect="camera", revision=1)
    service.pin("a", aspect="camera", rating=5, text=OWN_WORDS)
    service.pin("a", aspect="battery", text=QUOTING)
    service.pin("a", aspect="speaker", revision=1)
    found = service.sentences("a", rating=5)
    service.leave_out("a", next(each.id for each in found if SECRET_WORD in each.text), rating=5)
    assert tables_holding(database, SECRET_WORD) >= EDITS


def test_erased_words_are_in_no_table_history_and_previews_included(
    edited, service, database, command, monkeypatch
):
    monkeypatch.setattr(ModelHolder, "models", StandInModels(ModelSettings().choice()))
    assert service.diff("a", treatment=Treatment(profile="fluent", prose="all")).totals.changed
    assert command("delete", "a", "secret", "--erase").status == 0
    for words in (SECRET_WORD, "marmosets", "photographing"):
        assert tables_holding(database, words) == set()


@takedowns
def test_takedown_lifts_only_the_pins_that_rest_on_the_review(
    edited, service, database, take_down, left
):
    take_down(service, database)
    for _ in ("at once", "after a job"):
        assert tables_holding(database, SECRET_WORD) <= left
        assert {(each.aspect, each.rating) for each in service.pins()} == {
            ("camera", 5),
            ("speaker", 0),
        }
        assert summary_of(service, "speaker").pin == "earlier"
        assert "battery" in summary_of(service, "battery").text
        with pytest.raises(NotFoundError):
            service.pin("a", aspect="camera", revision=1)
        drain(database)


@takedowns
@pytest.mark.parametrize("has_job_run", [False, True])
def test_takedown_after_an_edit_reaches_the_earlier_words(
    edited, service, database, take_down, left, has_job_run
):
    store_as_is(database, review("a", "secret", "Never mind."))
    if has_job_run:
        drain(database)
    assert summary_of(service, "battery").text == QUOTING
    service.pin("a", aspect="battery", text=OWN_WORDS)
    take_down(service, database)
    assert tables_holding(database, SECRET_WORD) <= left & {"cache"}


@takedowns
def test_a_running_job_does_not_bring_the_words_back(edited, service, database, take_down, left):
    store_as_is(database, review("a", "new", "The keyboard is lovely."))
    models = ScriptedModels(once(lambda: take_down(service, database)))
    assert [each.outcome for each in refresher_of(database, models).refresh()] == ["published"]
    assert tables_holding(database, SECRET_WORD) <= left
    assert summary_of(service, "camera", 5).text == OWN_WORDS
    service.unpin("a", aspect="camera", rating=5)
    assert tables_holding(database, SECRET_WORD) <= left


def test_a_text_rests_on_a_review_that_it_only_cited_before_an_edit(service, database):
    key = {"aspect": "battery", "rating": 0}
    wording = {row.review_id for row in rows(database, "sources", **key, position=OF_TEXT)}
    cited = min({row.review_id for row in rows(database, "citations", **key)} - wording)
    store_as_is(database, review("a", cited, "Never mind."))
    service.pin("a", aspect="battery", revision=1)
    service.delete("a", cited)
    assert service.pins() == service.history("a", **key) == []


def test_an_edit_during_a_job_lifts_no_pin(edited, service, database):
    pinned = summary_of(service, "camera").text
    store_as_is(database, review("a", "new", "The keyboard is lovely."))
    edit = once(lambda: store_as_is(database, review("a", "secret", f"Update: {SECRET}")))
    refresher_of(database, ScriptedModels(edit)).refresh()
    camera = summary_of(service, "camera")
    assert (camera.text, camera.citations) == (pinned, ())


def test_own_words_stay_while_another_review_says_the_same(service, database):
    service.pin("a", text=QUOTING)
    store_as_is(database, review("a", "titled", "Fine.", title=SECRET))
    service.delete("a", "secret")
    assert summary_of(service).text == QUOTING
    service.delete("a", "titled")
    assert tables_holding(database, SECRET_WORD) == set()


def test_own_words_go_with_a_review_that_they_quote_however_briefly(service, database):
    store_as_is(database, review("a", "brief", "Marmoset approved!"))
    service.pin("a", text="One buyer writes: “Marmoset approved.” We agree.")
    service.pin("a", aspect="battery", text='Buyers call it "great".')
    service.delete("a", "brief", "secret", erase=True)
    assert tables_holding(database, "marmoset") == set()
    assert [each.aspect for each in service.pins()] == ["battery"]


def test_a_hidden_reviews_words_cannot_be_pinned(service):
    service.hide("a", review_id="secret", reason="asked to")
    with pytest.raises(InputError, match="hidden review 'secret'"):
        service.pin("a", text=QUOTING)


def test_any_takedown_reaches_a_text_of_the_profile_that_need_not_cite(service, database):
    publish(database, profile="paper")
    revision = service.show("a").revision
    publish(database, profile="fused")
    service.pin("a", aspect="speaker", revision=revision)
    store_as_is(database, review("a", "uncited", ""))
    service.delete("a", "uncited")
    assert service.pins() == []
    kept = {each.revision for each in service.history("a")}
    assert (1 in kept, revision in kept) == (True, False)


def test_a_forgotten_aspects_name_is_in_no_edit(service, database):
    word = "kowalczyk"
    naming = [review("a", f"k{n}", f"The {word} is terrible{'!' * n}", 1) for n in (1, 2, 3)]
    found = {"aspects": [{"name": name, "terms": []} for name in (word, "battery", "display")]}
    with database.write() as connection:
        connection.execute(work.update().values(discovered={**found, "review_count": 100}))
    publish(database, *naming, aspects="auto")
    service.pin("a", aspect=word, text=OWN_WORDS)
    service.pin("a", text=f"Ask for {word.title()}.")
    service.rename_aspect("a", "display", word)
    service.hide("a", aspect=word, reason="a name")
    service.rename_aspect("a", word, "staff")
    drain(database)

    service.delete("a", *(each.review_id for each in naming), erase=True)
    assert tables_holding(database, word) == set()


def test_deleting_the_product_removes_its_history_and_edits(edited, service, database):
    service.drop_aspect("a", "wifi")
    names = [name for name in metadata.tables if hasattr(editing, name)] + ["aspect_edits"]
    assert all(rows(database, name) for name in names)
    service.delete("a")
    assert not any(rows(database, name) for name in names)
