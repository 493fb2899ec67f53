from datetime import timedelta

import pytest

import revsum
from db import drafts, tables
from db.hiding import hide
from db.removal import delete_product, delete_reviews
from tests.support.catalogue import (
    SECRET,
    SECRET_WORD,
    ScriptedModels,
    drain,
    once,
    review,
    reviews_of,
    rows,
    store,
    tables_holding,
)
from worker.jobs.model_holder import ModelHolder
from worker.pipeline.errors import ModelError

FUSED = revsum.Treatment(profile="fused", max_words=60)


@pytest.fixture(autouse=True)
def models(monkeypatch):
    """Those of `diff`. The jobs that `drain` runs have their own."""
    scripted = ScriptedModels()
    monkeypatch.setattr(ModelHolder, "models", scripted)
    return scripted


@pytest.fixture
def service(database, database_url):
    store(database, [*reviews_of("a", "b"), review("a", "secret", SECRET)], profile="fast")
    drain(database)
    with revsum.Revsum(database_url) as opened:
        yield opened


def all_but_the_cache(database):
    return {name: rows(database, name) for name in tables.metadata.tables if "cache" not in name}


def texts(product, side):
    versions = {(each.aspect, each.rating): getattr(each, side) for each in product.summaries}
    return {group: version.text for group, version in versions.items() if version}


def published_texts(service):
    return {(each.aspect, each.rating): each.text for each in service.show("a").summaries}


def test_diff_changes_nothing_but_the_cache(service, database):
    store(database, [review("b", "new"), review("unpublished", "r")], profile="fast")
    before = all_but_the_cache(database)
    found = service.diff(treatment=revsum.Treatment(profile="fused", aspects="auto"))
    assert found.totals.products_changed == 3
    assert all_but_the_cache(database) == before


def test_real_run_publishes_the_draft_with_no_model_call(service, database, models):
    before = published_texts(service)
    [product] = service.diff("a", treatment=FUSED).products
    assert models.calls["clauses"]
    assert texts(product, "published") == before != texts(product, "draft")

    # A job under the stored recipe comes between.
    service.requeue("a")
    drain(database)
    service.requeue("a", treatment=FUSED)
    later = ScriptedModels()
    drain(database, later)
    assert not later.calls
    assert published_texts(service) == texts(product, "draft")


def test_job_drops_unused_results_once_their_time_is_up(service, database, monkeypatch):
    before = len(rows(database, "cache"))
    monkeypatch.setattr(drafts, "KEPT", -timedelta(days=1))
    service.diff("a", treatment=FUSED)
    assert len(rows(database, "cache")) > before
    service.requeue("a")
    drain(database)
    assert len(rows(database, "cache")) == before


def test_totals_count_texts_and_aspects(service, tmp_path):
    written = sum(text is not None for text in published_texts(service).values())
    same = service.diff("a").totals
    assert (same.products, same.products_changed, same.same, same.changed) == (1, 0, written, 0)
    assert service.diff("a", treatment=revsum.Treatment(min_reviews=99)).totals.lost == written

    found = service.diff("a", treatment=revsum.Treatment(aspects="clothing"))
    assert "battery" in found.products[0].aspects_removed
    assert found.totals.aspects_removed == len(found.products[0].aspects_removed)
    service.requeue("a", treatment=revsum.Treatment(aspects="clothing", min_reviews=99))
    service.run()
    back = service.diff("a", treatment=revsum.Treatment(aspects="electronics", min_reviews=1))
    assert back.totals.gained == written
    assert "battery" in back.products[0].aspects_added


@pytest.mark.parametrize(
    "scope", [{}, {"review_id": "secret"}], ids=["product hidden", "review hidden"]
)
def test_what_is_hidden_is_not_shown(service, scope):
    assert SECRET_WORD in repr(service.diff("a", treatment=FUSED))
    service.hide("a", reason="a complaint", **scope)
    assert SECRET_WORD not in repr(service.diff("a", treatment=FUSED))


def test_hidden_aspect_has_no_text_on_either_side(service):
    service.hide("a", reason="a recall", aspect="speaker")
    [product] = service.diff("a", treatment=FUSED).products
    assert {each.change for each in product.summaries if each.aspect == "speaker"} == {"textless"}


def test_pins_and_sentences_that_are_left_out_hold_in_the_draft(service, database, command):
    written = service.sentences("a")[0].text
    service.leave_out("a", written)
    service.pin("a", aspect="battery", text="Our own words.")
    before = all_but_the_cache(database)
    found = service.diff("a", treatment=revsum.Treatment(max_words=60))

    draft = texts(found.products[0], "draft")
    assert written not in draft["overall", 0]
    assert (draft["battery", 0], found.totals.pinned) == ("Our own words.", 1)
    assert all_but_the_cache(database) == before
    assert "battery · held by its pin" in command("diff", "a").out


def test_erasing_after_a_diff_leaves_no_words(service, database):
    service.diff("a", treatment=FUSED)
    assert "cache" in tables_holding(database, SECRET_WORD)
    service.delete("a", "secret", erase=True)
    assert tables_holding(database, SECRET_WORD) == set()


def test_erasing_during_a_diff_leaves_no_words(service, database, models):
    models.script = once(lambda: delete_reviews(database, "a", ["secret"], erase=True))
    found = service.diff("a", treatment=FUSED)
    assert texts(found.products[0], "draft")["overall", 0]
    assert SECRET_WORD not in repr(found)
    assert tables_holding(database, SECRET_WORD) == set()


def test_review_hidden_during_a_diff_is_not_shown(service, database, models):
    models.script = once(lambda: hide(database, "a", "", "secret", "a complaint"))
    found = service.diff("a", treatment=FUSED)
    assert texts(found.products[0], "draft")["overall", 0]
    assert SECRET_WORD not in repr(found)


def test_product_deleted_during_a_diff_stays_gone(service, database, models):
    models.script = once(lambda: delete_product(database, "a"))
    found = service.diff("a", "b", treatment=FUSED)
    assert found.failed == {"a": "It was deleted meanwhile."}
    assert [each.product_id for each in found.products] == ["b"]
    assert rows(database, "cache", product_id="a") == []


def test_one_failure_loses_no_other_product_and_quotes_no_review(service, command, models):
    def crash(_, given):
        if any(SECRET_WORD in text for text in given):
            raise ValueError(f"cannot read {SECRET}")

    models.script = crash
    finished = command("diff", "a", "b", "--profile", "fused")
    assert finished.status == 1
    assert "a failed: ValueError: cannot read …" in finished.err
    assert "Products: 1 of 1 would change" in finished.out


def test_models_that_cannot_load_are_tried_once(service, models):
    tries = []

    def load(*_):
        tries.append(1)
        raise ModelError("No such model.")

    models.load = load
    assert service.diff().failed == dict.fromkeys("ab", "No such model.")
    assert len(tries) == 1


def test_sample_is_repeatable_and_grows_by_adding(sqlite_database, tmp_path):
    store(sqlite_database, [review(f"p{number}", "r", "") for number in range(22)])
    service = revsum.Revsum(f"sqlite:///{tmp_path}/test.db")

    def sampled(*named, sample=None):
        return {each.product_id for each in service.diff(*named, sample=sample).products}

    assert len(three := sampled(sample=3)) == 3
    assert sampled(sample=3) == three < sampled(sample=5)
    assert len(sampled()) == 20
    assert sampled("p1", "p2", sample=1) < {"p1", "p2"}


def test_command_prints_both_texts_as_plain_text(service, database, command):
    store(database, [review("a", "r9", product_name="[red]Tab\x1b[2J")], profile="fast")
    shown = command("diff", "a", "--profile", "fused").out
    assert shown.startswith("[red]Tab\ufffd[2J (a)\n\n  overall · changed")
    assert "\n  - " in shown
    assert "\n  + Customers" in shown
    assert "at 5 stars" not in shown
    assert "at 5 stars" in command("diff", "a", "--profile", "fused", "--ratings").out
    assert command("diff", "--sample", 1, "--json").json["totals"]["products"] == 1


def test_bad_arguments_are_refused_before_any_work(service, command, models):
    assert "no product 'typo'" in command("diff", "a", "typo").err
    assert "max_words" in command("diff", "a", "--max-words", 1).err
    with pytest.raises(revsum.InputError, match="1 or more"):
        service.diff(sample=0)
    assert not models.calls
