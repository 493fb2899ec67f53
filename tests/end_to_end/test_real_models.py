"""The real models, on made-up reviews. The first run downloads about 2.3 GB."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.pipeline import opinions_in, published_text, summarised, summary_of, workspace_of
from tests.support.servers import free_port
from worker.evaluation import hard_cases
from worker.pipeline.errors import ModelError
from worker.pipeline.models.int8 import layers as int8
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import PROFILE_ROLES
from worker.pipeline.write.chat import conversation
from worker.settings import ModelSettings

# The model libraries' own deprecations are not this project's to fix.
pytestmark = [pytest.mark.models, pytest.mark.filterwarnings("ignore::DeprecationWarning")]

EXAMPLE = Path(__file__).parents[2] / "examples/made-up-reviews.csv"
SMALL_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def revsum(*arguments, **settings):
    command = [sys.executable, "-m", "revsum", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | settings)


def rows(query):
    with closing(sqlite3.connect("revsum.db")) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture(scope="module")
def models():
    defaults = {name: field.default for name, field in ModelSettings.model_fields.items()}
    models = LocalModels(
        ModelSettings.model_construct(**defaults | {"chat_model": SMALL_CHAT_MODEL}).choice()
    )
    models.load({*PROFILE_ROLES["fluent"], Role.PAPER_READER}, Progress())
    return models


def test_the_demo_gives_summaries_that_are_true_to_the_reviews():
    finished = revsum("run", EXAMPLE)
    assert finished.returncode == 0, finished.stderr
    assert "Warning" not in finished.stderr

    columns = "product_id, aspect, rating, text, positive_count, negative_count, predicted_stars"
    found = {row[:3]: row[3:] for row in rows(f"SELECT {columns} FROM summaries")}
    text, praise, complaint, _ = found["demo-laptop", "battery", 0]
    assert "battery" in text.lower()
    assert complaint > 3 * praise
    assert min(found["demo-tablet", "camera", 0][1:3]) >= 3
    assert found["demo-tablet", "overall", 1][3] <= 2
    assert found["demo-tablet", "overall", 5][3] >= 4

    assert rows(
        """SELECT count(*) > 150,
            sum(o.text != substr(r.text, start_char + 1, end_char - start_char))
        FROM opinions o JOIN reviews r USING (product_id, review_id)"""
    ) == [(1, 0)]
    cited = {}
    for *key, sentence in rows(
        """SELECT DISTINCT c.product_id, aspect, c.rating, position, sentence
        FROM citations c JOIN reviews r USING (product_id, review_id)
        WHERE c.rating IN (0, r.rating) ORDER BY position"""
    ):
        cited.setdefault(tuple(key[:3]), []).append(sentence)
    assert {key: " ".join(each) for key, each in cited.items()} == {
        key: row[0] for key, row in found.items() if row[0]
    }

    # With no usable device, any model work would fail.
    assert "Reviews: s031\n" in revsum("alerts", "demo-speaker").stdout
    assert revsum("alerts").stdout.count("Alert ") == 1

    again = revsum("run", EXAMPLE, REVSUM_DEVICE="none")
    assert (again.returncode, again.stdout) == (0, finished.stdout)


def test_a_model_that_cannot_be_downloaded_leaves_the_products_due(tmp_path):
    nowhere = {
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
    }
    finished = revsum("run", EXAMPLE, **nowhere)
    assert finished.returncode == 1
    assert "Traceback" not in finished.stderr
    assert "REVSUM_EMBEDDING_MODEL" in finished.stderr.splitlines()[-1]
    assert rows("SELECT count(*) FROM summaries") + rows("SELECT sum(attempts) FROM work") == [
        (0,),
        (0,),
    ]


def test_a_model_for_another_task_is_refused():
    choice = ModelSettings().choice()
    wrong = replace(choice, names={Role.PAPER_READER: choice.names[Role.EMBEDDING]})
    with pytest.raises(ModelError, match="no trained qa_outputs"):
        LocalModels(wrong).load([Role.PAPER_READER], Progress())


@pytest.mark.parametrize(
    ("text", "opinions"),
    [
        (
            "We carried it to the park. " * 150 + "The speaker buzzes horribly",
            {"speaker": "negative"},
        ),
        ("⚡ The battery is wonderful " + "🥳" * 2000, {"battery": "positive"}),
        (
            "= = = EDIT = = = It ’ s week two . The keyboard feels lovely .",
            {"keyboard": "positive"},
        ),
        (
            "Gorgeous screen.Battery dies in 1.5 hours.",
            {"display": "positive", "battery": "negative"},
        ),
        ("The keyboard is not\npleasant for long essays.", {"keyboard": "negative"}),
        (
            "The screen flickers, it showed...[101 202 303 404 505 606 707 808]",
            {"display": "negative"},
        ),
        ("great screen but the battery is awful", {"display": "positive", "battery": "negative"}),
        ("The battery really lasts a long time.", {"battery": "positive"}),
        ("It came brand new in the box.", {}),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_awkward_reviews_give_the_right_opinions(models, text, opinions):
    result = summarised(text, workspace=workspace_of(models), min_reviews=1)
    assert [(a, each.polarity) for each in result.opinions for a in each.aspects] == list(
        opinions.items()
    )
    assert not set("=🥳⚡") & set(published_text(result))


@pytest.mark.parametrize(
    "text",
    [
        "I use the camera for video calls.",
        "I charge the battery every night.",
        pytest.param(
            "I chose it for the battery.",
            marks=pytest.mark.xfail(reason="The reader takes it for praise.", strict=False),
        ),
    ],
)
def test_a_mention_with_no_opinion_takes_no_side(models, text):
    result = summarised(text, workspace=workspace_of(models))
    assert {each.polarity for each in result.opinions} <= {"neutral"}


def test_a_claim_and_its_denial_are_two_key_points(models):
    texts = [
        form.format(no)
        for no in ("", "not ")
        for form in (
            "The jar is {}microwave safe.",
            "This jar is {}microwave safe",
            "Jar is {}microwave safe!",
        )
    ]
    points = summary_of(summarised(*texts, workspace=workspace_of(models))).key_points
    assert [len(point.members) for point in points] == [3, 3]


def test_the_hard_cases_are_read_rightly(models):
    right = hard_cases.verdicts(workspace_of(models))
    assert sum(right.values()) >= 0.85 * len(right), [text for text in right if not right[text]]


@pytest.mark.parametrize(
    ("text", "is_hazard"),
    [
        ("The charger caught fire on my desk last night.", True),
        ("My daughter broke out in a rash after one use.", True),
        ("I got an electric shock from the plug.", True),
        ("This speaker is fire.", False),
        ("I was shocked by how slow it is.", False),
    ],
)
def test_a_hazard_is_told_from_a_figure_of_speech(models, text, is_hazard):
    opinions = opinions_in(text, workspace=workspace_of(models))
    assert any(each.is_hazard for each in opinions) == is_hazard


def test_other_languages_are_told_from_careless_english(models):
    foreign = ["La batería es excelente y dura todo el día", "Der Akku ist sehr gut", "电池很好"]
    english = ["Works fine", "gud fone luv it", "Comfy mattress", "👍"]
    readings = models.opinions([*foreign, *english], [5] * 7)
    assert [each.is_foreign for each in readings] == [True] * 3 + [False] * 4


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16", "int8"])
def test_many_wordings_become_one_clause_in_the_third_person(precision):
    if precision == "int8" and not int8.is_supported():
        pytest.skip("int8 needs an x86 processor")
    models = LocalModels(ModelSettings(device="cpu", precision=precision).choice())
    models.load(PROFILE_ROLES["fused"], Progress())
    texts = [
        "I love how bright the screen is.",
        "My screen is really bright!",
        "very bright screen",
        "We found the display wonderfully bright.",
    ]
    overall = summary_of(summarised(*texts, workspace=workspace_of(models), profile="fused"))
    assert overall.text == "Customers say the screen is bright."
    assert overall.sentences[0].review_count >= 3


def test_the_reader_finds_an_answer_beyond_its_first_window(models):
    passage = "We walked along the river for a while. " * 90 + "The hinge is very stiff."
    (answer,) = models.read_as_paper(["How is the hinge?"], [passage])
    assert "stiff" in answer.span.of(passage)


def test_a_local_chat_model_answers_each_prompt_of_a_batch(models):
    requests = [
        "Customers say the kettle boils fast.",
        "Customers say the mattress sags in the middle after a month.",
    ]
    first, second = models.chat([conversation(each) for each in requests], 25)
    assert "kettle" in first
    assert "mattress" in second
