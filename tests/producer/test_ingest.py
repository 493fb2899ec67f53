import csv
import gzip
import json
import subprocess
import sys
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import pytest
import sqlalchemy as sa

import producer
from db.values import RecipeChoice
from producer.errors import InputError
from producer.ingest import ingest_files, ingest_records
from producer.options import ReadOptions
from tests.support.catalogue import drain, rows

RECIPE = RecipeChoice(defaults={"profile": "fast"})
HEADER = "product_id,review_id,text,updated_at,deleted\n"
COUNTS = ("added", "changed", "unchanged", "duplicate", "skipped", "rejected")


@pytest.fixture
def ingest(database, save):
    def ingest(*contents, **arguments):
        paths = [save(content, f"{number}.csv") for number, content in enumerate(contents)]
        return ingest_files(database, paths, options=ReadOptions(), recipe=RECIPE, **arguments)

    return ingest


def counts(report):
    found = {name: getattr(report, name) for name in COUNTS if getattr(report, name)}
    assert sum(found.values()) == report.read
    return found


def stored(database):
    with database.read() as connection:
        found = connection.execute(sa.text("SELECT product_id, review_id, text FROM reviews"))
        return {f"{product}/{review}": text for product, review, text in found}


def test_every_row_is_counted_once(ingest, database):
    ingest(f"{HEADER}A,1,Same,,\nA,2,Old,,\nA,3,Doomed,,\nA,4,New,2024-02-01,\n")
    report = ingest(
        f"{HEADER}A,1,Same,,f\nA,2,Edited,,f\nA,3,,,t\nA,4,Stale,2024-01-01 00:00:00+00,f\n"
        "B,1,First,,\nB,1,Second,,\nC,1,,,t\nB,2,Odd,,perhaps\n"
    )
    assert counts(report) == dict(zip(COUNTS, (1, 2, 2, 1, 1, 1), strict=True))
    assert (report.deleted, report.product_ids, report.complete) == (1, ("A", "B"), False)
    assert report.skip_reasons == {"older than what is stored": 1}
    assert stored(database) == {"A/1": "Same", "A/2": "Edited", "A/4": "New", "B/1": "Second"}
    assert json.loads(json.dumps(asdict(report)))["rejections"] == [
        {"file": "0.csv", "line": 9, "cause": "deleted is 'perhaps', not true or false"}
    ]


def test_second_load_changes_nothing(ingest, database):
    content = (
        "product_id,review_id,rating,text,created_at\nA,1,4.5,Crisp\0 display.,2024-03-01\n"
        "A,2,1,First,\nA,2,2,Second,\nA,,5,,\nA,,5,,\nA,,3,No id,\n"
    )
    assert counts(ingest(content)) == {"added": 5, "duplicate": 1}
    assert counts(ingest(content)) == {"unchanged": 5, "duplicate": 1}
    assert stored(database)["A/1"] == "Crisp display."


def test_newest_version_wins_across_files(ingest, database):
    ingest(f"{HEADER}A,1,New,2024-02-01,\n", f"{HEADER}A,1,Old,2024-01-01,\n")
    assert stored(database) == {"A/1": "New"}


def test_bare_ratings_of_overlapping_files_do_not_add_up(ingest):
    report = ingest("product_id,rating\nA,5\nA,5\n", "product_id,rating\nA,5\nA,5\nA,5\n")
    assert counts(report) == {"added": 3, "duplicate": 2}


def test_one_unusable_file_stores_nothing_from_any(ingest, database):
    with pytest.raises(InputError, match=r"1\.csv: no column"):
        ingest(f"{HEADER}A,1,Good,,\n", "a,b\n1,2\n")
    assert stored(database) == {}


def test_replace_removes_only_what_its_products_no_longer_have(ingest, database):
    ingest(f"{HEADER}A,1,One,,\nA,2,Two,,\nA,3,Three,,\nB,1,Other,,\n")
    report = ingest(f"{HEADER}A,1,One,,\n", f"{HEADER}A,3,Three,,\n", replace=True)
    assert (counts(report), report.deleted) == ({"unchanged": 2}, 1)
    assert set(stored(database)) == {"A/1", "A/3", "B/1"}


@pytest.mark.parametrize(
    "content",
    [f"{HEADER}A,1,One,,\nA,2\n", gzip.compress(f"{HEADER}A,1,One,,\n".encode())[:-4]],
    ids=["rejected row", "cut short"],
)
def test_replace_removes_nothing_after_incomplete_input(ingest, database, content):
    ingest(f"{HEADER}A,1,One,,\nA,2,Two,,\n")
    report = ingest(content, replace=True)
    assert (report.deleted, report.replace_ignored, report.unchanged) == (0, True, 1)
    assert set(stored(database)) == {"A/1", "A/2"}


def test_product_outlives_the_exchange_of_all_its_reviews(ingest, database, monkeypatch):
    monkeypatch.setattr("producer.storing.BATCH_ROWS", 1)
    ingest("product_id,review_id,text,category\nA,1,One,kitchen\n")
    ingest(f"{HEADER}A,1,,,true\nA,2,Two,,\n")
    with database.read() as connection:
        assert connection.scalar(sa.text("SELECT category FROM products")) == "kitchen"


@pytest.mark.parametrize("review_id", ["1", ""])
def test_stored_review_is_removed_once_marked_as_spam(ingest, database, review_id):
    content = f"product_id,review_id,text,status\nA,0,Good,ok\nA,{review_id},Buy pills,{{}}\n"
    ingest(content.format("ok"))
    report = ingest(content.format("spam"))
    assert (counts(report), report.deleted) == ({"unchanged": 1, "changed": 1}, 1)
    assert stored(database) == {"A/0": "Good"}
    assert ingest(content.format("spam")).skip_reasons == {"spam": 1}


def test_pending_review_loads_once_approved_but_not_from_an_older_export(ingest):
    header = "product_id,review_id,text,updated_at,status\n"
    assert ingest(f"{header}A,1,Good,2024-03-01,pending\n").product_ids == ()
    assert counts(ingest(f"{header}A,1,Good,2024-02-01,approved\n")) == {"skipped": 1}
    assert counts(ingest(f"{header}A,1,Good,2024-03-01,approved\n")) == {"added": 1}


def test_hidden_copy_does_not_remove_the_published_one(ingest):
    report = ingest("product_id,text,status\nA,Good,published\nA,Good,spam\n")
    assert counts(report) == {"added": 1, "duplicate": 1}


def test_reviewers_details_are_not_stored(sqlite_database, save, tmp_path):
    path = save("sku,review,author,email,ip\nA,Sturdy,Wilhelmina,w@example.com,192.0.2.7\n")
    ingest_files(sqlite_database, [path], options=ReadOptions(), recipe=RECIPE)
    content = b"".join(file.read_bytes() for file in tmp_path.glob("test.db*"))
    assert b"Sturdy" in content
    assert not any(detail in content for detail in (b"Wilhelmina", b"w@example", b"192.0.2.7"))


def test_rejects_file_takes_every_bad_row(ingest):
    content = "product_id,text\n" + ",Lost\n" * 30 + "A,Good\n"
    report = ingest(content, rejects=Path("rejects.jsonl"))
    rejects = [json.loads(line) for line in Path("rejects.jsonl").read_text().splitlines()]
    assert (report.added, len(report.rejections), len(rejects)) == (1, 20, 30)
    assert rejects[-1] == {
        "file": "0.csv",
        "line": 31,
        "cause": "product_id is missing",
        "row": {"product_id": "", "text": "Lost"},
    }
    ingest(content, rejects=Path("rejects.csv"))
    assert [*csv.DictReader(Path("rejects.csv").read_text().splitlines())][-1]["line"] == "31"


@pytest.mark.parametrize(("name", "cause"), [("0.csv", "overwrite"), ("no/x.csv", "cannot write")])
def test_unusable_rejects_path_is_refused_first(ingest, database, name, cause):
    with pytest.raises(InputError, match=cause):
        ingest("product_id,text\nA,Good\n", rejects=Path(name))
    assert (stored(database), Path("0.csv").read_text()) == ({}, "product_id,text\nA,Good\n")


def test_input_larger_than_a_batch_is_stored_and_reports_progress(ingest):
    steps = []
    rows = "".join(f"P{number % 7},Review {number}\n" for number in range(2500))
    assert counts(ingest(f"product_id,text\n{rows}", on_rows=steps.append)) == {"added": 2500}
    assert steps == [1000, 1000, 500]


def test_records_are_stored_and_bad_ones_named_by_position(database):
    now = datetime(2024, 3, 1, tzinfo=UTC)
    records = [
        {"product_id": 7, "review_id": "2.0", "text": "<b>Good</b>", "created_at": now},
        {"product_id": "A", "rating": 5, "body": "Text under another name"},
        {"product_id": "A", "rating": 9},
        {"product_id": "A", "deleted": True},
        "not a record",
    ]
    report = ingest_records(database, iter(records), recipe=RECIPE)
    assert stored(database) == {"7/2.0": "Good"}
    assert [(each.line, each.cause[:21]) for each in report.rejections] == [
        (2, "'body' is not a field"),
        (3, "rating 9 is not from "),
        (4, "a deletion needs a re"),
        (5, "a record maps fields "),
    ]


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("producer.errors, producer.options, producer.report", {"ftfy", "python_calamine"}),
        ("producer.ingest", {"torch"}),
    ],
)
def test_imports_stay_light(modules, unwanted):
    code = f"import sys, {modules}; print(*sys.modules)"
    root = Path(producer.__file__).parent.parent
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert unwanted.isdisjoint(loaded)


@pytest.mark.parametrize("column", ["category", "product_name"])
def test_second_load_leaves_a_product_with_two_labels_alone(ingest, database, monkeypatch, column):
    monkeypatch.setattr("producer.storing.BATCH_ROWS", 1)
    content = f"product_id,review_id,text,{column}\nA,1,One,kitchen\nA,2,Two,home\nA,3,Three,\n"
    ingest(content)
    before = rows(database, "work"), rows(database, "products")
    assert counts(ingest(content)) == {"unchanged": 3}
    assert (rows(database, "work"), rows(database, "products")) == before
    assert "home" in before[1][0]


def test_new_name_reaches_the_feed_and_needs_no_new_summary(ingest, database):
    content = "product_id,review_id,text,product_name\nA,1,The battery is great.,{}\n"
    ingest(content.format("Kettle"))
    drain(database)
    before = len(rows(database, "changes"))
    ingest(content.format("Kettle XL"))
    ingest(content.format(""))
    assert (rows(database, "products")[0].name, drain(database)) == ("Kettle XL", [])
    assert len(rows(database, "changes")) == before + 1


def test_records_take_a_name_a_version_pros_and_cons(database):
    record = {"product_id": "A", "product_name": "Notes", "version": "2.10", "cons": "Slow"}
    report = ingest_records(database, [record | {"created_at": "soon"}], recipe=RECIPE)
    [row] = rows(database, "reviews")
    assert (row.version, row.text, row.created_at) == ("2.10", "Cons: Slow", None)
    assert (rows(database, "products")[0].name, report.unreadable) == ("Notes", {"created_at": 1})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("bad_rows", [1, 5000])
def test_full_disk_under_the_rejects_file_is_named(ingest, database, bad_rows):
    with pytest.raises(InputError, match=r"cannot write the rejects file \(No space left"):
        ingest("product_id,text\nA,Good\n" + ",Lost\n" * bad_rows, rejects=Path("/dev/full"))
    assert stored(database) == {}
