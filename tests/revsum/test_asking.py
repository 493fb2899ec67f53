"""`ask` and `reviews`, with stand-in models."""

import re

import pytest

from revsum import Revsum
from tests.support.catalogue import contents, review, store, tables_holding
from tests.support.stand_in import StandInModels
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.ask.retrieval import sentences
from worker.pipeline.models.roles import Answer
from worker.pipeline.values import Span
from worker.pipeline.words import content_words

MAC = "Does it work with a Mac?"


class AnsweringModels(StandInModels):
    def relevance(self, question, passages):
        self.seen("relevance", passages)
        asked = content_words(question)
        return [
            15 * len(asked & content_words(each)) / max(len(asked), 1) - 10 for each in passages
        ]

    def answers(self, questions, passages):
        """Marks the last word, and doubts whoever hopes."""
        self.seen("answers", passages)
        return [
            Answer(span=Span(*re.search(r"(\w+)\W*$", p).span(1)), margin=-5 if "hope" in p else 5)
            for p in passages
        ]


@pytest.fixture(autouse=True)
def models(monkeypatch):
    models = AnsweringModels()
    monkeypatch.setattr(ModelHolder, "models", models)
    return models


def answered(command, *flags):
    return [
        each["review_id"] for each in command("ask", "a", MAC, "--json", *flags).json["answers"]
    ]


def test_answers_are_sentences_of_distinct_reviews_best_first(command, database):
    texts = {
        "hopes": "I hope it will work with a Mac.",
        "twice": "🔋 Fine. It does work with my Mac! Yes, a Mac can work it.",
        "other": "It does not work. The lid is loose.",
    }
    store(database, [*(review("a", *each) for each in texts.items()), review("b", "b", MAC)])
    first, second = command("ask", "a", MAC, "--json").json["answers"]
    assert (first["review_id"], second["review_id"]) == ("twice", "hopes")
    text = texts["twice"]
    assert first["text"] == text[first["start_char"] : first["end_char"]]
    assert first["text"] in ("It does work with my Mac!", "Yes, a Mac can work it.")
    assert text[first["marked_start_char"] : first["marked_end_char"]] in ("Mac", "it")
    assert second["marked_start_char"] is None
    assert answered(command, "--limit", 1) == ["twice"]


def test_it_says_when_nobody_answers(command, database):
    store(database, [review("a", "r", "It does not work."), review("bare", "r", "")])
    store(database, [review("wordless", "r", "👍")])
    for asked in (("a", MAC), ("a", "Is it?"), ("bare", MAC), ("wordless", MAC)):
        assert command("ask", *asked, "--json").json["answers"] == []
    finished = command("ask", "a", MAC)
    assert finished.status == 0
    assert "No review seems to answer that. Searched 1 review." in finished.out


def test_hidden_reviews_and_forbidden_words_never_answer(command, database, tmp_path):
    (tmp_path / "never.txt").write_text("Acme Pro")
    changes = [
        review("a", "plain", "It can work with a Mac. Write to me at someone@example.com"),
        review("a", "hidden", "Mine did work with a Mac."),
        review("a", "contact", "To work with a Mac, call 555 010 0199."),
        review("a", "banned", "Only the acme-pro will work with a Mac."),
    ]
    store(database, changes, never_quote=tmp_path / "never.txt")
    command("hide", "a", "--review", "hidden", "--reason", "asked to")
    assert answered(command) == ["plain"]
    command("hide", "a", "--reason", "asked to")
    assert answered(command) == []
    assert "4 more are hidden" in command("ask", "a", MAC).out


def test_an_answer_cannot_command_the_terminal(command, database):
    store(database, [review("a", "r\x1b", "It can work\x07 with a Mac.")])
    assert command("ask", "a", MAC).out.split("\n")[:2] == [
        "It can work\ufffd with a Mac.",
        "  5 out of 5 · review r\ufffd",
    ]


def test_nothing_is_stored(command, database):
    store(database, [review("a", "r", "It can work with a zanzibar Mac.")])
    before = contents(database, ("cache", "work", "changes"))
    assert answered(command) == ["r"]
    assert contents(database, ("cache", "work", "changes")) == before
    assert tables_holding(database, "zanzibar") == {"reviews"}


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_models_read_a_bounded_part_of_a_large_product(database, database_url, models):
    changes = [review("a", f"r{n}", f"Unit {n} does work. Lid {n} is fine.") for n in range(4000)]
    store(database, [*changes, review("a", "z", "It took a while, but it can work with a Mac.")])
    with Revsum(database_url) as service:
        assert service.ask("a", MAC).answers[0].review_id == "z"
    assert (models.calls["relevance"], models.calls["answers"]) == (200, 30)
    assert models.calls["embed"] < 2600


def test_bad_questions_are_refused_before_any_model_runs(command, database, models):
    store(database, [review("a", "r")])
    for arguments, cause in {
        ("a", " ? "): "Give a question",
        ("a", "Why\0"): "Give a question",
        ("a", "🔋" * 70 + " why"): "at most 250",
        ("a", MAC, "--limit", "0"): "1 to 20",
        ("b", MAC): "no product",
    }.items():
        finished = command("ask", *arguments)
        assert finished.status != 0
        assert cause in finished.err
    assert not models.calls


def test_sentences_read_on_their_own():
    text = "Although it is slow to start, it works (mostly), but not for long!! So so.\nPros: small"
    assert [each.of(text) for each in sentences(text)] == [
        "Although it is slow to start, it works (mostly), but not for long!!",
        "So so.",
        "small",
    ]
    run_on = "it is good and " * 100
    assert max(len(each.of(run_on)) for each in sentences(run_on)) < 340


def test_reviews_are_listed_as_text_with_the_way_to_more(command, database):
    text = "[red]It can work\x1b[2J with a Mac."
    store(database, [review("a", f"r{n}", text, n, title="[b]Title") for n in (1, 2, 3)])
    store(database, [review("a", "other")])
    finished = command("reviews", "a", "--search", "mac", "--sort", "highest", "--limit", 2)
    assert re.findall(r"review (\w+)", finished.out) == ["r3", "r2"]
    assert "[b]Title\n[red]It can work\ufffd[2J" in finished.out
    assert "1 to 2 of 3 that fit, among 4 reviews. For more: --offset 2" in finished.err
    assert command("reviews", "a", "--rating", 2, "--json").json["total"] == 1
    assert "The list ends after 4 reviews." in command("reviews", "a", "--offset", 9).err
    assert "Nothing fits, among 4 reviews." in command("reviews", "a", "--search", "zebra").err
    assert "leave out 4 undated" in command("reviews", "a", "--since", "2024-01-01").err
