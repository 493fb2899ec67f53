import pytest

from revsum import InputError, NotFoundError
from tests.support.catalogue import drain, review, reviews_of, rows, store, watching_statements
from tests.support.edits import OWN_WORDS, add, store_as_is, summary_of, texts_in_history

NEWS = "The camera is terrible in the dark."


def test_a_replaced_text_is_kept_with_the_revision_and_time_that_it_came(
    service, database, command
):
    first = summary_of(service, "camera")
    assert command("history", "a", "--json").json == []
    service.requeue("a")
    drain(database)
    add(database, NEWS, rating=1)

    [entry] = command("history", "a", "--aspect", "camera", "--rating", 0, "--json").json
    assert entry.keys() >= {"revision", "aspect", "rating", "text", "published_at"}
    assert (entry["text"], entry["revision"]) == (first.text, first.revision)
    assert service.history("a", aspect="camera")[0].published_at <= first.updated_at
    assert first.text in command("history", "a").out


def test_a_rebuild_with_the_same_text_writes_nothing_to_the_history_or_the_edits(service, database):
    service.pin("a", aspect="battery", text=OWN_WORDS)
    service.leave_out("a", 0)
    service.requeue("a")
    seen = []
    with watching_statements(lambda statement, _: seen.append(statement.split()[:3])):
        drain(database)
    written = {word for verb, *words in seen if verb != "SELECT" for word in words}
    assert "work" in written
    assert written.isdisjoint({"history", "text_starts", "pins", "left_out", "originals"})


def test_every_revision_that_had_a_text_finds_it_and_no_other_does(service, database):
    first, revisions = summary_of(service, "camera").text, [service.show("a").revision]
    store(database, reviews_of("other"))
    drain(database)
    add(database, "The keyboard is lovely.")
    revisions.append(service.show("a").revision)
    store_as_is(database, review("a", "secret", "The camera is great."))
    drain(database)
    second = summary_of(service, "camera")

    for revision, text in {**dict.fromkeys(revisions, first), second.revision: second.text}.items():
        service.pin("a", aspect="camera", revision=revision)
        assert summary_of(service, "camera").text == text
    for aspect, revision in (("camera", service.show("other").revision), ("keyboard", 1)):
        with pytest.raises(NotFoundError, match="no text at revision"):
            service.pin("a", aspect=aspect, revision=revision)


@pytest.mark.parametrize(("length", "kept"), [(2, ["Words 2.", "Words 1."]), (0, [])])
def test_history_is_bounded_by_its_setting(service, monkeypatch, length, kept):
    monkeypatch.setenv("REVSUM_HISTORY_LENGTH", str(length))
    for number in range(4):
        service.pin("a", text=f"Words {number}.")
    assert texts_in_history(service) == kept
    with pytest.raises(NotFoundError, match="too old to keep"):
        service.pin("a", revision=1)


def test_a_bad_length_stops_the_run_and_fails_no_product(service, database, monkeypatch):
    service.requeue("a")
    monkeypatch.setenv("REVSUM_HISTORY_LENGTH", "-1")
    with pytest.raises(InputError, match="REVSUM_HISTORY_LENGTH"):
        service.run()
    assert rows(database, "work")[0].attempts == 0


def test_own_words_hold_at_once_while_counts_change(service, database, command):
    before = summary_of(service)
    assert OWN_WORDS in command("pin", "a", "--text", OWN_WORDS).out
    assert [each.kind for each in service.changes(before.revision)] == ["updated"]
    assert "(Edited by the shop.)" in command("show", "a").out
    assert summary_of(service).text == OWN_WORDS
    add(database, *(f"The keyboard is lovely{'!' * n}" for n in (1, 2, 3)))

    pinned = summary_of(service)
    assert (pinned.text, pinned.pin, pinned.citations) == (OWN_WORDS, "own", ())
    assert (pinned.support_score, pinned.review_count) == (None, before.review_count + 3)
    assert [each["kind"] for each in command("pins", "--json").json] == ["own"]

    assert command("unpin", "a").status == 0
    at_once = summary_of(service)
    service.requeue("a")
    drain(database)
    rebuilt = summary_of(service)
    assert "keyboard" in at_once.text
    for name in ("text", "pin", "citations", "support_score", "rouge1_recall"):
        assert getattr(at_once, name) == getattr(rebuilt, name)
    assert texts_in_history(service) == [OWN_WORDS, before.text]
    assert command("unpin", "a").status == 1


def test_an_earlier_text_keeps_its_scores_and_the_citations_that_still_hold(service, database):
    before = summary_of(service)
    service.pin("a", text=OWN_WORDS)
    service.pin("a", revision=before.revision)
    pinned = summary_of(service)
    assert (pinned.text, pinned.pin, pinned.citations) == (before.text, "earlier", before.citations)
    assert pinned.rouge1_recall == before.rouge1_recall

    edited = before.citations[0].review_id
    store_as_is(database, review("a", edited, "I have changed my mind about all of it. " * 3))
    drain(database)
    pinned = summary_of(service)
    assert pinned.text == before.text
    assert pinned.citations == tuple(c for c in before.citations if c.review_id != edited)


def test_a_pin_waits_for_its_summary_to_return(service, database):
    service.pin("a", aspect="camera", rating=5, text=OWN_WORDS)
    service.delete("a", "secret")
    drain(database)
    assert summary_of(service, "camera", 5) is None
    add(database, "The camera is great.")
    assert summary_of(service, "camera", 5).text == OWN_WORDS


@pytest.mark.parametrize("aspect", [None, "battery"])
def test_a_hide_outranks_a_pin_and_withholds_the_history(service, database, aspect):
    first = summary_of(service, "battery")
    service.pin("a", aspect="battery", text=OWN_WORDS)
    service.hide("a", aspect=aspect, reason="legal")
    service.pin("a", aspect="battery", revision=first.revision)
    for _ in ("at once", "after a job"):
        hidden = summary_of(service, "battery")
        assert (hidden.text, hidden.pin, hidden.citations) == (None, None, ())
        assert service.history("a") == service.sentences("a", aspect="battery") == []
        assert [each.text for each in service.pins()] == [None]
        service.requeue("a")
        drain(database)

    service.unhide("a", aspect=aspect)
    assert summary_of(service, "battery").text == first.text
    assert texts_in_history(service, "battery") == [OWN_WORDS, first.text]


@pytest.mark.parametrize("scope", [{}, {"aspect": "overall"}, {"review_id": "r0"}], ids=str)
def test_hiding_is_not_writing(service, scope):
    written = [each.updated_at for each in service.show("a").summaries]
    service.hide("a", reason="legal", **scope)
    assert summary_of(service).text is None
    assert [each.updated_at for each in service.show("a").summaries] == written


def test_pin_refuses_what_it_cannot_hold(service, command):
    for arguments, message in (
        (("typo", "--text", "Fine."), "no product"),
        (("a",), "either a text or a revision"),
        (("a", "--text", "Fine.", "--revision", 1), "either a text or a revision"),
        (("a", "--text", " "), "no words"),
        (("a", "--text", "x" * 2001), "limit is 2,000"),
        (("a", "--text", "\x1b[2JFine."), "control characters"),
        (("a", "--text", "Fine\udcff"), "not valid Unicode"),
        (("a", "--revision", 10**30), "not a revision"),
        (("a", "--revision", 99), "no text at revision 99"),
        (("a", "--aspect", "typo", "--text", "Fine."), "no 'typo' summary"),
        (("a", "--rating", 3, "--text", "Fine."), "at 3 stars"),
    ):
        finished = command("pin", *arguments)
        assert finished.status == 1
        assert message in finished.err
    assert (service.pins(), service.show("a").revision) == ([], 1)
