"""The real models, on made-up reviews. The first run downloads about 3.6 GB."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.pipeline import published_text, summarised, summary_of, workspace_of
from tests.support.servers import free_port
from worker.pipeline.errors import ModelError
from worker.pipeline.models.local import LocalModels
from worker.pipeline.models.roles import Role
from worker.pipeline.progress import Progress
from worker.pipeline.recipe import PROFILE_ROLES
from worker.pipeline.write.prompting import conversation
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
    models.load({*PROFILE_ROLES["fused"], Role.CHAT}, Progress())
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
    wrong = replace(choice, names={Role.READER: choice.names[Role.EMBEDDING]})
    with pytest.raises(ModelError, match="no trained qa_outputs"):
        LocalModels(wrong).load([Role.READER], Progress())


@pytest.mark.parametrize(
    ("text", "opinions"),
    [
        (
            "we carried it to the park and " * 150 + "the speaker buzzes horribly",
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
    assert [(each.aspect, each.polarity) for each in result.opinions] == list(opinions.items())
    assert not set("=🥳⚡") & set(published_text(result))


@pytest.mark.parametrize(
    "text", ["I chose it for the battery.", "I use the camera for video calls."]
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


def test_bart_condenses_what_overruns_the_length_into_cited_sentences(models):
    texts = [
        "The screen is wonderfully bright even outdoors in the midday sun.",
        "The battery is excellent and easily lasts through two working days.",
        "The keyboard is comfortable for writing long reports on the train.",
        "The speakers are great for watching films in a large room.",
    ]
    result = summarised(*texts, workspace=workspace_of(models), profile="fused", max_words=30)
    sentences = summary_of(result).sentences
    assert any(sentence.generated for sentence in sentences)
    assert all(sentence.evidence for sentence in sentences)


def test_the_reader_finds_an_answer_beyond_its_first_window(models):
    passage = "We walked along the river for a while. " * 90 + "The hinge is very stiff."
    (answer,) = models.read(["How is the hinge?"], [passage])
    assert "stiff" in answer.span.of(passage)


def test_a_local_chat_model_answers_each_prompt_of_a_batch(models):
    requests = [
        'Most customers praise:\n"The kettle boils fast."',
        'Most customers complain:\n"The mattress sags in the middle after a month."',
    ]
    first, second = models.chat([conversation(each) for each in requests], 25)
    assert "kettle" in first
    assert "mattress" in second
