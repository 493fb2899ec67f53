import json
import random
from pathlib import Path

import pytest
from safetensors.torch import load_file

from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.settings import ModelSettings

QUICK = ("--output", "reader", "--learning-rate", 0.005, "--batch-size", 8, "--max-tokens", 24)


def write_squad(name, *, unanswerable):
    """Made up. The answer is the one verdict among filler, which often overflows a window."""
    draw, paragraphs = random.Random(name), []
    for number in range(100):
        words = draw.choices(["it", "came", "today", "i", "think"], k=draw.randint(4, 24))
        verdict = None if unanswerable and number % 2 else draw.choice(["great", "awful"])
        words.insert(draw.randrange(len(words)), verdict or "it")
        context = " ".join(words)
        answers = [{"text": verdict, "answer_start": context.index(verdict)}] if verdict else []
        paragraphs.append({"context": context, "qas": [{"question": "how?", "answers": answers}]})
    Path(name).write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
    return name


def test_it_learns_to_answer_and_the_setting_loads_it(revsum, tiny_bert):
    data = write_squad("train.json", unanswerable=False)
    report = revsum("train", "reader", data, "--base", tiny_bert, *QUICK, "--json").json
    assert (report["dev_questions"], report["exact_match"], report["f1"]) == (10, 100, 100)
    models = LocalModels(ModelSettings(paper_reader_model="reader", precision="fp32").choice())
    models.load([Role.PAPER_READER], Progress())
    assert models.read_as_paper(["how?"], ["i think awful it came"])[0].span == (8, 13)


def test_it_learns_to_abstain(revsum, tiny_bert):
    data, dev = (write_squad(name, unanswerable=True) for name in ("train.json", "dev.json"))
    arguments = ("--dev", dev, "--base", tiny_bert, "--epochs", 4, *QUICK, "--json")
    report = revsum("train", "reader", data, *arguments).json
    assert report["f1_always_abstaining"] == 50
    assert min(report["f1"], report["answerable_f1"]) > 90
    assert "no_answer_threshold" in json.loads(Path("reader/config.json").read_text())


def test_frozen_layers_stay_as_they_were(revsum, tiny_bert):
    data = write_squad("train.json", unanswerable=False)
    revsum("train", "reader", data, "--base", tiny_bert, "--steps", 2, "--frozen-layers", 1, *QUICK)
    before, after = (load_file(f"{each}/model.safetensors") for each in (tiny_bert, "reader"))
    moved = [n for n in before if "pooler" not in n and not before[n].equal(after[f"bert.{n}"])]
    assert {name.split(".")[2] for name in moved} == {"1"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.json"], "Cannot read missing.json"),
        (["reviews.csv"], "reviews.csv has no field 'review'"),
        (["train.json", "--base", "./nowhere"], "Cannot load ./nowhere: there is no such folder"),
        (["train.json", "--frozen-layers", 3], "has 2 layers"),
    ],
)
def test_bad_input_is_named(revsum, tiny_bert, arguments, cause):
    write_squad("train.json", unanswerable=False)
    Path("reviews.csv").write_text("product_id,text\np,Great.\n")
    finished = revsum("train", "reader", "--base", tiny_bert, *QUICK, *arguments)
    assert (finished.status, cause in finished.err) == (1, True)
