"""Each set's reader and measure, on tiny made-up files in the set's layout."""

import gzip
import json

import pytest

from tests.support.stand_in import StandInModels
from worker.evaluation import acos, hu_liu, suite
from worker.evaluation import bench as bench_module
from worker.pipeline.errors import RecipeError
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import Recipe
from worker.settings import ModelSettings


@pytest.fixture
def evaluated(tmp_path, monkeypatch):
    monkeypatch.setattr(bench_module, "_open", lambda choice: StandInModels())

    def evaluate(name, files):
        for path, content in files.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            saved = gzip.compress(content.encode()) if path.endswith(".gz") else content.encode()
            (tmp_path / name / path).write_bytes(saved)
        bench = bench_module.Bench(ModelSettings().choice(), Recipe(profile="fast"), Progress())
        return suite.evaluate(tmp_path, [name], bench)[name]

    return evaluate


def test_acos_scores_pairs_of_sentence_and_class(evaluated, tmp_path):
    dev = "the screen is great .\t1,2 DISPLAY#GENERAL 2 3,4\n"
    dev += "it died .\t-1,-1 BATTERY#GENERAL 0 -1,-1\n"
    train = (
        "the webcam is great .\t1,2 MULTIMEDIA_DEVICES#GENERAL 0 3,4\n"
        + "for training\n" * 3
        + "for tuning\n"
    )
    results = evaluated("laptop-acos", {"laptop_quad_dev.tsv": dev, "laptop_quad_train.tsv": train})
    expected = {"aspect F1": 0.8, "precision": 1, "recall": 2 / 3, "polarity accuracy": 0.5}
    assert results["revsum"] == pytest.approx(expected)
    assert acos.read(tmp_path / "laptop-acos", tuning=True)[0] == ["for tuning"]


def test_amazon_gold_scores_ours_beside_the_baselines(evaluated):
    header = ["prod_id", *(f"rev{n}" for n in range(1, 9)), "summ1", "summ2", "summ3"]
    table = "\t".join(header) + "\n" + "\t".join(["p", *["The fabric is great."] * 11])
    files = {"dev.csv": table, "copycat-outputs.json": json.dumps({"p": "Ponies fly."})}
    results = evaluated("amazon-gold", files)
    assert [results["revsum"][each] for each in ("ROUGE-2", "supported", "quoted")] == [100, 1, 1]
    assert [results["Copycat"][each] for each in ("ROUGE-1", "supported")] == [0, 0]
    assert set(results) == {"revsum", "Copycat", "lead", "a random review", "BART alone"}


def test_dmaste_scores_sentences_for_each_side(evaluated):
    words = "The lid is great . It costs 2 . 50 and broke ! ! It 's awful"
    line = f"{words}####[([1], [3], 'POS'), ([-1], [11], 'NEG')]####Toys\n"
    files = {f"{domain}-dev.txt": line for domain in ("grocery", "pet", "toy")}
    results = evaluated("dmaste", files)["revsum"]
    assert [results[each] for each in ("praise F1", "complaint recall")] == [1, 1]
    assert results["complaint precision"] == 0.5


def test_fewsum_is_scored_with_its_stars(evaluated):
    header = ["group_id", *(f"rev{n}" for n in range(1, 9)), "summ1", "summ2", "summ3"]
    header += [f"rating{n}" for n in range(1, 9)]
    row = ["p", *["The fabric is great."] * 11, *"55555555"]
    table = "\t".join(header) + "\n" + "\t".join(row)
    assert evaluated("fewsum", {"dev.tsv": table})["revsum"]["ROUGE-1"] == 100


def test_members_are_judged_against_their_key_point(evaluated):
    rows = ({"review": f"The wifi is {word}.", "rating": 5} for word in ("great", "superb", "good"))
    files = {"a.json.gz": "", "b.json.gz": "\n".join(map(json.dumps, rows))}
    results = evaluated("computers", files)["revsum"]
    assert results == {"entail": 1, "contradict": 0, "members": 12, "judged": 8}


def test_opinosis_averages_over_references(evaluated):
    files = {
        "topics/room.txt.data": "The room was great .\n" * 3,
        "summaries-gold/room/room.1.gold": "The rooms was great.",
        "summaries-gold/room/room.2.gold": "Ponies fly.",
    }
    assert evaluated("opinosis", files)["revsum"]["ROUGE-1"] == 50


def test_hu_liu_leaves_out_the_products_own_name(evaluated, tmp_path):
    reviews = "".join(
        f"[t]title\nacme camera[+2], lens[+1]##the lens is {word} .\nmenu[-1]##hard to find .\n"
        for word in ("sharp", "crisp", "fast")
    )
    assert evaluated("hu-liu", {"Acme_Z1.txt": reviews})["discovered"]["covered"] == 0.5
    assert hu_liu.read(tmp_path / "hu-liu/Acme_Z1.txt")[1] == ["lens", "menu"]


def test_the_papers_summaries_are_scored_on_the_same_groups_as_ours(evaluated):
    rows = ({"review": f"The wifi is {word}.", "rating": 5} for word in ("great", "superb", "good"))
    files = {
        "b0013frnkg.json": "\n".join(map(json.dumps, rows)),
        "all_summaries.csv": "type,summarization_model,summary\n"
        "how_is_wireless_connection,copycat+huggingface,Ponies fly.\n",
    }
    results = evaluated("paper", files)
    assert [each["name their aspect"] for each in results.values()] == [1, 0]
    assert results["revsum"]["ROUGE-1 precision"] > results["the paper"]["ROUGE-1 precision"] == 0


def test_a_missing_set_is_named(evaluated):
    with pytest.raises(RecipeError, match="no folder opinosis"):
        evaluated("opinosis", {})
