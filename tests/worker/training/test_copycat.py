import json
import random
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
import torch

from db.snapshot import Content
from tests.support.catalogue import outcomes, reviews_of, store
from worker.pipeline.errors import RecipeError
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.paper.copycat import folder
from worker.pipeline.paper.copycat.network import Network, Shape
from worker.pipeline.paper.copycat.tokens import detokenise, tokenise
from worker.pipeline.paper.copycat.vocabulary import Vocabulary
from worker.pipeline.progress import Progress
from worker.settings import ModelSettings
from worker.training.copycat import Size, divergence_weight, train_copycat
from worker.training.loop import Schedule
from worker.training.run import Run

TINY = Size(
    shape=Shape(embedding=16, hidden=32, code=4, attention=16),
    words=30,
    groups=2,
    schedule=Schedule(steps=100, learning_rate=0.02),
)
CPU = torch.device("cpu")


def reviews_naming(name):
    """Made up. Only the product's name is rare."""
    return [
        f"My new {name} is {look} and works {how}, so I would gladly buy one more for our {who}."
        + " Thank you."
        for look in ("red", "small")
        for how in ("well", "fast")
        for who in ("son", "aunt")
    ]


CORPUS = {f"p{n}": [Content(text, 5) for text in reviews_naming(f"item{n}")] for n in range(40)}


def weights(path):
    return (path / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    output = tmp_path_factory.mktemp("copycat")
    return output, train_copycat(CORPUS, TINY, Run(output=output))


@pytest.fixture
def models(trained):
    models = LocalModels(ModelSettings(copycat_model=str(trained[0])).choice())
    models.load([Role.COPYCAT], Progress())
    return models


def test_it_learns(trained):
    assert trained[1]["last_loss"] < trained[1]["first_loss"] / 3


def test_the_weights_are_as_readable_as_any_new_file(trained):
    assert len({path.stat().st_mode for path in trained[0].iterdir()}) == 1


def test_it_copies_a_word_outside_its_vocabulary(trained, models):
    assert "zorblax" not in folder.load(trained[0])[1].words
    assert models.blend([reviews_naming("Zorblax")])[0].startswith("My new Zorblax is ")


def test_a_group_gets_the_same_review_in_any_batch_with_no_3_gram_twice(models):
    groups = [reviews_naming("kettle"), ["Fine"], reviews_naming("lamp")[:3], ["a b c " * 200]]
    texts = models.blend(groups)
    # The last group pads the others. Its own beams tie, so rounding picks among them.
    assert texts[:-1] == [models.blend([group])[0] for group in groups[:-1]]
    for text in texts:
        grams = list(pairwise(pairwise(tokenise(text))))
        assert len(grams) == len(set(grams)) > 0


def test_a_review_cannot_be_copied_from_itself():
    vocabulary = Vocabulary(["the"])
    torch.manual_seed(0)
    network = Network(TINY.shape, len(vocabulary))
    # With the gate wide open, only what the other review holds has any probability.
    torch.nn.init.constant_(network.copy_gate.bias, 100)

    def loss(*reviews):
        return network.losses(vocabulary.batch([reviews], CPU).words).reconstruction.item()

    assert loss(["the", "kettle"], ["the", "kettle"]) < 15
    assert loss(["the", "kettle"], ["the", "lamp"]) > 50


def test_the_divergence_weight_rises_over_four_fifths_of_each_cycle():
    steps = (0, 40, 80, 99, 100, 140, 399)
    expected = [0, 0.5, 1, 1, 0, 0.5, 1]
    assert [divergence_weight(step, 400) for step in steps] == pytest.approx(expected)


def test_tokens_return_to_text_with_the_reviews_spelling():
    text = "The iPad's 9.7 inch screen (at $300) isn't bad! I'd buy it."
    assert detokenise(tokenise(text), [text]) == text


def test_a_resumed_run_ends_where_an_unbroken_one_does_and_the_seed_matters(tmp_path):
    class Interrupting(Progress):
        steps = 0

        def begin(self, step, total, **_):
            self.steps += step.startswith("Training")
            if self.steps == 3:
                raise KeyboardInterrupt

    run = Run(output=tmp_path / "broken", checkpoint_seconds=0)
    with pytest.raises(KeyboardInterrupt):
        train_copycat(CORPUS, TINY, replace(run, progress=Interrupting()), steps=4)
    assert len(torch.load(run.output / "checkpoint.pt")["losses"]) == 2
    train_copycat(CORPUS, TINY, run, steps=4)
    for seed in (0, 1):
        train_copycat(CORPUS, TINY, Run(output=tmp_path / str(seed), seed=seed), steps=4)
    assert weights(run.output) == weights(tmp_path / "0") != weights(tmp_path / "1")


def test_a_folder_is_not_resumed_with_other_reviews(trained):
    with pytest.raises(RecipeError, match="differs from this one in its data"):
        train_copycat({"p0": CORPUS["p0"]}, TINY, Run(output=trained[0]))


def test_a_run_that_saved_nothing_gives_up_its_folder(tmp_path):
    Run(output=tmp_path / "out").claim_output(model="reader")
    assert train_copycat(CORPUS, TINY, Run(output=tmp_path / "out"), steps=1)["steps"] == 1


def test_the_command_trains_alike_from_a_file_and_from_the_database(revsum):
    rows = [{"product_id": "p", "text": text} for text in reviews_naming("kettle")]
    random.Random(0).shuffle(rows)
    Path("r.jsonl").write_text("\n".join(map(json.dumps, rows)))
    report = revsum("train", "copycat", "r.jsonl", "--steps", 1, "--output", "a", "--json").json
    assert (report["reviews"], report["steps"]) == (8, 1)
    assert not Path("revsum.db").exists()
    revsum("ingest", "r.jsonl")
    assert "REVSUM_COPYCAT_MODEL" in revsum("train", "copycat", "--steps", 1, "--output", "b").err
    assert weights(Path("a")) == weights(Path("b"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv", "--output", "new"], "missing.csv"),
        (["few.csv", "--output", "new"], "Too few reviews"),
        (["--output", "new"], "Too few reviews"),
        (["few.csv", "--output", "."], "already holds something else"),
        (["few.csv", "--output", "few.csv"], "already holds something else"),
    ],
)
def test_bad_input_is_named_and_leaves_no_folder(revsum, arguments, cause):
    Path("few.csv").write_text("product_id,text\np,Great.\n")
    finished = revsum("train", "copycat", *arguments)
    assert (finished.status, cause in finished.err, Path("new").exists()) == (1, True, False)


@pytest.mark.parametrize("setting", ["", "nowhere", "."])
def test_without_a_copycat_the_profile_names_the_command_and_burns_no_attempt(
    revsum, sqlite_database, monkeypatch, setting
):
    monkeypatch.setenv("REVSUM_COPYCAT_MODEL", setting)
    store(sqlite_database, reviews_of("a"), profile="paper")
    finished = revsum("run", "--database-url", "sqlite:///test.db")
    assert finished.status == 1
    assert "revsum train copycat" in finished.err
    assert outcomes(sqlite_database, "a") == []
