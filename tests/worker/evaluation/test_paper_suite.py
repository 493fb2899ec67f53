import json
from pathlib import Path

import pytest

from tests.support.catalogue import OPINIONS
from tests.support.command_line import run_revsum
from tests.support.stand_in import StandInModels
from worker.evaluation.preprocessing import preprocess


@pytest.fixture
def models(monkeypatch):
    models = StandInModels()
    monkeypatch.setattr("worker.evaluation.bench._open", lambda _: models)
    return models


@pytest.fixture
def evaluate(models, monkeypatch, capsys):
    rows = ({"review": text, "rating": rating} for rating, text in OPINIONS)
    files = {
        "paper/b0013frnkg.json": "\n".join(map(json.dumps, rows)),
        "paper/all_summaries.csv": "type,summarization_model,summary\n"
        "how_is_battery,copycat+huggingface,Ponies fly.\n",
        "amazon-gold/dev.csv": "prod_id\trev1\tsumm1\n"
        "a\tKettles boil\tKettles boil. It comes with a free pony.\n"
        "b\tLamps shine\tLamps shine. It comes with a free pony.\n",
    }
    for name, text in files.items():
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data", name).write_text(text)
    return lambda *flags: run_revsum(monkeypatch, capsys, "evaluate", "--json", "--set", *flags)


def test_the_comparison_has_every_system_and_resumes_from_its_cache(evaluate, models):
    first = evaluate("mrcbert", "--cache", "cache.db").json["mrcbert"]
    for system in ("Copycat", "BART", "MRCBert"):
        assert first[system]["summaries"] == first[f"{system}, preprocessed"]["summaries"] == 10
        assert first[system]["R2 precision"] > first[f"{system}, preprocessed"]["R2 precision"]
    assert first["BART"]["support"] == 1
    # Each aspect has a key point, and a sentence on the balance, which no one review bears out.
    assert first["revsum, fused"]["support"] == 0.5
    assert first["authors' MRCBert, scored here"]["support"] == 0
    # The mean rating is 3, one star from the guess: 1 - log6(2).
    assert first["always four stars"] == {"sentiment": pytest.approx(0.613, abs=0.001)}

    models.calls.clear()
    second = evaluate("mrcbert", "--cache", "cache.db").json["mrcbert"]
    assert not models.calls
    assert second["MRCBert"] | {"CPU seconds": 0} == first["MRCBert"] | {"CPU seconds": 0}


def test_raw_reviews_are_summarised_by_rating_without_the_reader(evaluate, models):
    results = evaluate("mrcbert", "--arm", "raw").json["mrcbert"]
    assert (results["MRCBert"]["summaries"], models.calls["read_as_paper"]) == (3, 0)


def test_a_sample_is_all_that_is_read(evaluate, models):
    evaluate("mrcbert", "--arm", "ratings", "--sample", 2)
    assert models.calls["read_as_paper"] == 2 * 20 * 2


def test_copycat_is_scored_beside_itself_on_other_products(evaluate):
    results = evaluate("copycat").json["copycat"]
    assert [each["ROUGE-1"] for each in results.values()] == [100, 75]


def test_a_missing_set_is_named(evaluate):
    assert "no xquad/xquad.en.json" in evaluate("xquad").err


def test_preprocessing_leaves_plain_telling_words():
    text = "The 2 batteries in my operating system don't last!"
    assert preprocess(text, kept=["system"]) == "battery operating system"
