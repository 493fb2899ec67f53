"""`opinions`, and what is said of unread reviews, with stand-in models."""

import json
from functools import partial
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from revsum.http.app import create_app
from tests.support.command_line import run_revsum
from tests.support.stand_in import StandInModels
from worker.jobs.model_holder import ModelHolder

ROWS = """product_id,review_id,rating,text
p,1,2,Love it. The battery caught fire.
p,2,5,Der Akku ist sehr gut
q,3,5,La batería es excelente
q,4,5,La batería dura
q,5,4,Der Akku hält
"""


@pytest.fixture(autouse=True)
def reviews(monkeypatch, no_outside_settings):
    monkeypatch.setattr(ModelHolder, "models", StandInModels())
    Path("reviews.csv").write_text(ROWS, "utf-8")


@pytest.fixture
def revsum(monkeypatch, capsys):
    return partial(run_revsum, monkeypatch, capsys)


def test_every_opinion_is_a_line_of_json_and_nothing_is_stored(revsum):
    finished = revsum("opinions", "reviews.csv", "--aspects", "electronics", "--json")
    first, second = map(json.loads, finished.out.splitlines())
    assert (first["text"], first["aspects"]) == ("Love it", [])
    assert second == {
        "product_id": "p",
        "review_id": "1",
        "start_char": 9,
        "end_char": 32,
        "text": "The battery caught fire",
        "polarity": "negative",
        "aspects": ["battery"],
        "targets": ["battery"],
        "topics": ["battery"],
        "hazard": True,
    }
    assert "4 reviews are unread" in finished.err
    assert [each.name for each in Path().iterdir()] == ["reviews.csv"]


def test_opinions_are_shown_under_their_review(revsum):
    assert revsum("opinions", "reviews.csv").out.splitlines() == [
        "p · 1",
        "  + Love it",
        "  - The battery caught fire  [battery]  HAZARD",
    ]


def test_run_show_and_the_page_say_that_other_languages_are_unread(command):
    outputs = [command("run", "reviews.csv").out, command("show", "q").out]
    with TestClient(create_app(), base_url="http://localhost") as client:
        outputs.append(client.get("/products/q").text)
    assert all("3 reviews are unread: only English" in each for each in outputs)
    assert not any("oo little to go on" in each for each in outputs[1:])


def test_a_setting_that_has_lost_its_role_is_accepted_and_said_so_once(revsum, monkeypatch, caplog):
    monkeypatch.setenv("REVSUM_POLARITY_MODEL", "some/model")
    assert [revsum("opinions", "reviews.csv").status for _ in range(2)] == [0, 0]
    assert caplog.text.count("REVSUM_POLARITY_MODEL has no effect") == 1
