from pathlib import Path

import pytest

from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    drain,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)


@pytest.fixture(autouse=True)
def published(database):
    store(database, [*reviews_of("a"), review("a", "secret", SECRET)])
    drain(database)


def test_erased_review_is_gone_at_once_and_stays_out(command, database):
    assert SECRET_WORD in command("export").out
    assert command("delete", "a", "secret", "--erase").out == "Deleted 1 review of a.\n"
    Path("old.csv").write_text(f"product_id,review_id,rating,text\na,secret,5,{SECRET}\n")
    assert command("ingest", "old.csv").status == 0
    assert tables_holding(database, SECRET_WORD) == set()


def test_deleted_product_is_in_the_feed(command):
    assert len(command("delete", "a", "--json").json["deleted"]) == 7
    assert command("changes", "--after", 1).out == "2\tdeleted\ta\n"
    assert command("show", "a").status == command("delete", "a").status == 1


def test_delete_reports_the_ids_that_it_did_not_find(command, database):
    finished = command("delete", "a", "secret", "typo")
    assert finished.status == 1
    assert "no review typo" in finished.err
    assert len(rows(database, "reviews")) == 6


@pytest.mark.parametrize("scope", [(), ("--review", "secret")], ids=["product", "review"])
def test_hidden_text_returns_after_unhide(command, database, scope):
    assert command("hide", "a", *scope, "--reason", "a complaint").status == 0
    assert SECRET_WORD not in command("export").out
    assert command("hidden").out.endswith(": a complaint\n")
    assert command("unhide", "a", *scope).status == 0
    assert command("unhide", "a", *scope).status == 1
    drain(database)
    assert SECRET_WORD in command("export").out


def test_hidden_aspect_keeps_its_counts(command):
    assert command("hide", "a", "--aspect", "Speaker", "--reason", "a recall").status == 0
    [summary] = command("show", "a", "--aspect", "speaker", "--json").json["summaries"]
    assert (summary["text"], summary["review_count"]) == (None, 3)


def test_hide_refuses_what_would_hide_nothing(command):
    for arguments, message in (
        (("typo", "--reason", "x"), "no product"),
        (("a", "--aspect", "typo", "--reason", "x"), "no aspect"),
        (("a", "--review", "typo", "--reason", "x"), "no review"),
        (("a", "--aspect", "camera", "--review", "secret", "--reason", "x"), "not both"),
        (("a", "--reason", " "), "Give a reason"),
    ):
        finished = command("hide", *arguments)
        assert finished.status == 1
        assert message in finished.err
    assert command("hidden", "--json").json == []
