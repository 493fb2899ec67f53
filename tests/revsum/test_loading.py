"""`run`, `ingest`, `show` and `aspects`, with stand-in models."""

import gzip
import pkgutil
import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

import revsum
from tests.support.servers import free_port
from tests.support.stand_in import StandInModels
from worker.jobs.model_holder import ModelHolder

EXAMPLE = Path(__file__).parents[2] / "examples/made-up-reviews.csv"
ROWS = "product_id,review_id,rating,text\n" + "".join(
    f"p,{number},5,The battery is {word}.\n"
    for number, word in enumerate(("great", "superb", "good"))
)


@pytest.fixture(autouse=True)
def models(monkeypatch):
    models = StandInModels()
    monkeypatch.setattr(ModelHolder, "models", models)
    return models


def saved(content, name="reviews.csv"):
    Path(name).write_text(content, "utf-8")
    return name


def test_run_shows_the_products_and_a_second_run_changes_nothing(command, models):
    first = command("run", EXAMPLE)
    assert first.status == 0
    assert "demo-tablet · 70 reviews · 3.7 out of 5" in first.out
    assert "151 added" in first.err
    stored = command("show", "demo-tablet", "--json").json
    models.calls.clear()
    second = command("run", EXAMPLE)
    assert (second.out, dict(models.calls)) == (first.out, {})
    assert "151 unchanged" in second.err
    assert command("show", "demo-tablet", "--json").json == stored


@pytest.mark.parametrize("name", ["run", "ingest"])
def test_the_database_is_named_without_its_password(command, database_url, name):
    named = database_url.removeprefix("sqlite:///").replace("made-up-secret", "***")
    first = command(name, saved(ROWS)).err.splitlines()[0]
    assert first.replace("+psycopg", "") == f"Database: {named}"


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_run_in_another_folder_names_the_database_that_it_made(command, monkeypatch, tmp_path):
    monkeypatch.delenv("REVSUM_DATABASE_URL")
    finished = command("run", "--json")
    assert f"Database: {tmp_path / 'revsum.db'}\n" in finished.err
    assert finished.json["refreshed"] == []


def test_ingest_queues_and_run_with_no_file_does_what_is_due(command):
    Path("reviews.csv.gz").write_bytes(gzip.compress(ROWS.encode()))
    assert command("ingest", "reviews.csv.gz", "--json").json["added"] == 3
    assert command("status", "--json").json["due"] == 1
    assert "no summaries yet" in command("show", "p").out
    assert command("run", "--json").json["refreshed"] == ["p"]
    assert command("status", "--json").json["current"] == 1


def test_run_leaves_other_files_products_alone(command):
    command("ingest", EXAMPLE)
    command("run", saved(ROWS))
    assert command("status", "--json").json["due"] == 3


def test_flags_stay_with_the_product_and_settings_are_for_new_ones(command, monkeypatch):
    def profile():
        return command("show", "p", "--json").json["summaries"][0]["profile"]

    command("run", saved(ROWS), "--profile", "fast")
    monkeypatch.setenv("REVSUM_PROFILE", "fluent")
    command("run", saved(ROWS + "p,9,4,Nice.\n"))
    assert profile() == "fast"
    command("run", "reviews.csv", "--profile", "fused")
    assert profile() == "fused"


def test_show_gives_one_summary_with_its_evidence(command):
    command("run", saved(ROWS))
    (summary,) = command("show", "p", "--aspect", "Battery", "--rating", 5, "--json").json[
        "summaries"
    ]
    assert summary["citations"][0]["quote"] + "." == summary["text"]
    assert "+ 3 The battery is" in command("show", "p", "--aspect", "battery").out
    assert "it has: overall, battery" in command("show", "p", "--aspect", "zip").err


def test_markup_and_terminal_codes_in_an_id_stay_text(command):
    command("run", saved(ROWS.replace("p,", "[/bold] :smile:\u009b,")))
    assert "[/bold] :smile:\ufffd" in command("show", "[/bold] :smile:\u009b").out


def test_found_aspects_can_be_written_edited_and_used(command):
    command("run", saved(ROWS))
    assert command("aspects", "p", "-o", "mine.toml").out.split()[:2] == ["battery", "3"]
    saved('[aspects.cell]\nterms = ["battery"]\n' + Path("mine.toml").read_text(), "mine.toml")
    command("run", "reviews.csv", "--aspects", "mine.toml")
    found = command("aspects", "p", "--json").json
    assert [(each["name"], each["review_count"]) for each in found] == [("cell", 3), ("battery", 3)]
    assert "File exists" in command("aspects", "p", "-o", "mine.toml").err


def test_a_never_quote_file_keeps_its_phrases_out(command):
    banned = saved("\ufeffIs  GREAT\r\n\r\nis good\r\n", "banned.txt")
    product = command("run", saved(ROWS), "--never-quote", banned, "--json").json["products"][0]
    texts = {summary["text"] for summary in product["summaries"]}
    assert texts == {"Customers say the battery is superb.", "The battery is superb."}


def test_a_bad_row_is_named_and_the_rest_is_summarised(command):
    finished = command("run", saved(ROWS + "p,7,lots,Fine.\n"))
    assert finished.status == 3
    assert "reviews.csv, line 5: " in finished.err
    assert "p · 3 reviews" in finished.out


def test_a_small_gzipped_file_that_is_cut_short_loads_its_whole_rows(command):
    lines = "".join(f'{{"product_id": "p", "text": "Review {n}."}}\n' for n in range(5))
    Path("cut.json.gz").write_bytes(gzip.compress(lines.encode(), compresslevel=0)[:-20])
    finished = command("ingest", "cut.json.gz")
    assert finished.status == 3
    assert "4 added" in finished.out
    assert "line 5: the file is cut short" in finished.err


def test_a_never_quote_list_can_be_applied_to_every_stored_product(command):
    command("run", saved(ROWS))
    banned = saved("is great\nis good", "banned.txt")
    assert command("requeue", "--all", "--never-quote", banned, "--json").json["requeued"] == ["p"]
    assert "Customers say the battery is superb." in command("run").out


def test_a_dry_run_stores_nothing(command):
    finished = command(
        "ingest", saved("sku;stars;remarks\np;4;Fine.\n"), "--column", "text=remarks", "--dry-run"
    )
    assert "text=remarks" in finished.out
    assert "4/5 | undated | Fine." in finished.out
    assert command("status", "--json").json["due"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["--column", "text=text", "--column", "text=rating"], "gives text twice"),
        (["--profile", "slow"], "'fused', 'fast', 'fluent' or 'paper'"),
        (["--aspects", "nope"], "neither an aspect set"),
        (["--max-words", "1"], "REVSUM_MAX_WORDS"),
        (["--column", "text"], "FIELD=NAME"),
        (["--database-url", "nonsense"], "not a database URL"),
        (["--database-url", "sqlite:///no/such/folder.db"], "unable to open"),
        (["--database-url", "postgresql://u:made-up-secret@127.0.0.1:{port}/x"], "Cannot use the"),
    ],
)
def test_a_mistake_gives_one_line_and_stores_nothing(command, arguments, cause):
    finished = command("run", saved(ROWS), *(each.format(port=free_port()) for each in arguments))
    assert (finished.status, finished.out, finished.err.count("\n")) == (1, "", 1)
    assert cause in finished.err
    assert "made-up-secret" not in finished.err
    assert command("status", "--json").json["due"] == 0


def test_an_unclear_file_gets_the_one_command_that_loads_it(command):
    content = (
        "first words,second words,rating,date\n"
        "It boils fast and pours well.,The lid is a little stiff.,8,01/02/2024\n"
        "It leaks at the handle.,It went back after a week.,3,03/04/2024\n"
        "Quiet and quick to boil.,The cable is too short.,9,05/06/2024\n"
    )
    stopped = command("ingest", "--json", "--", saved(content, "my kettle.csv"))
    assert (stopped.status, command("status", "--json").json["due"]) == (1, 0)
    assert "second words: 'The lid is a little stiff.', 'It went back" in stopped.err
    program, *arguments = shlex.split(stopped.err.splitlines()[-1])
    report = command(*arguments).json
    assert (program, report["added"], report["product_ids"]) == ("revsum", 3, ["my kettle"])


def test_warnings_go_to_standard_error_and_leave_the_status_at_zero(command):
    finished = command("ingest", saved("product_id,text,date\np,Fine.,a month ago\n"), "--json")
    assert finished.json["unreadable"] == {"created_at": 1}
    assert "Warning: 1 of 1 rows were kept without their created_at" in finished.err


@pytest.mark.parametrize(
    ("place", "said", "due"),
    [
        ("producer.spool.Spool.add", "Nothing was stored", 0),
        ("producer.storing.store_changes", "2 added", 1),
    ],
)
def test_ctrl_c_during_ingest_says_what_was_stored(command, monkeypatch, place, said, due):
    original, calls = pkgutil.resolve_name(place), count()

    def interrupted(*arguments):
        if next(calls):
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr("producer.storing.BATCH_ROWS", 2)
    monkeypatch.setattr(place, interrupted)
    finished = command("ingest", saved(ROWS))
    assert (finished.status, command("status", "--json").json["due"]) == (130, due)
    assert said in finished.err


def test_a_products_name_is_shown_exported_and_searched(command, database_url):
    named = ROWS.replace("text\n", "text,product_name\n").replace(".\n", ".,=Ärger Tab\n")
    assert "=Ärger Tab (p) · 3 reviews" in command("run", saved(named)).out
    assert command("show", "p", "--json").json["name"] == "=Ärger Tab"
    assert '"product_name": "=Ärger Tab"' in command("export").out
    assert "'=Ärger Tab" in command("export", "--format", "csv").out
    with revsum.Revsum(database_url) as service:
        assert [each.name for each in service.products("ärger")] == ["=Ärger Tab"]


def test_a_product_that_breaks_a_model_is_reported_and_the_next_run_retries(command, models):
    models.seen = lambda *_: 1 / 0
    finished = command("run", saved(ROWS))
    assert finished.status == 1
    assert "Could not summarise p: ZeroDivisionError" in finished.err
    assert command("show", "p", "--json").json["summaries"] == []
    del models.seen
    assert command("run", "reviews.csv").status == 0


def test_the_python_api_does_the_same():
    records = [
        {"product_id": "p", "rating": 5, "text": f"The battery is {w}."}
        for w in ("great", "superb", "good")
    ]
    with revsum.Revsum("sqlite:///api.db") as service:
        assert (
            service.ingest_records(records, treatment=revsum.Treatment(profile="fast")).added == 3
        )
        assert service.run().refreshed == ("p",)
        assert service.show("p").summary("battery").positive_count == 3
        with pytest.raises(revsum.NotFoundError):
            service.show("q")
        with pytest.raises(revsum.InputError):
            service.ingest("missing.csv")


def test_commands_that_run_no_model_do_not_import_torch():
    program = (
        "import sys; from revsum.cli.commands import app\n"
        "for each in (['ingest', 'reviews.csv'], ['status'], ['show', 'p'], ['--help']):\n"
        "    app(each, standalone_mode=False)\n"
        "print(sorted({'torch', 'sklearn', 'celery'} & set(sys.modules)))"
    )
    saved(ROWS)
    finished = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert finished.stdout.splitlines()[-1] == "[]"


def test_help_does_not_import_the_database_layer():
    program = (
        "import sys; from revsum.cli.commands import app\n"
        "app(['--help'], standalone_mode=False)\n"
        "print('sqlalchemy' in sys.modules)"
    )
    finished = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert finished.stdout.splitlines()[-1] == "False"
