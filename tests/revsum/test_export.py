import csv
import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from db.tables import summaries
from tests.support.block import shoppers_reviews
from tests.support.catalogue import drain, review, reviews_of, rows, store


def test_both_formats_hold_every_summary(command, database, monkeypatch):
    monkeypatch.setattr("db.reading._PAGE", 2)
    store(database, reviews_of("a", "b", "é"))
    drain(database)
    stored = {
        (row.product_id, row.aspect, row.rating): row.text for row in rows(database, "summaries")
    }

    lines = [json.loads(line) for line in command("export").out.splitlines()]
    assert command("export", "-o", "all.csv").status == 0
    table = list(csv.DictReader(io.StringIO(Path("all.csv").read_text("utf-8-sig"))))

    for found in (lines, table):
        assert len(found) == len(stored)
        assert {
            (r["product_id"], r["aspect"], int(r["rating"])): r["text"] for r in found
        } == stored
    assert all(line["citations"] and line["key_points"] for line in lines)
    assert {json.loads(line)["product_id"] for line in command("export", "b").out.splitlines()} == {
        "b"
    }


def test_csv_columns_keep_the_places_that_they_had_in_release_a86ce15(command, database):
    released = (
        "product_id,aspect,rating,text,review_count,positive_count,negative_count,mean_rating,"
        "predicted_stars,sentiment_score,rouge1_precision,rouge1_recall,rouge2_precision,"
        "rouge2_recall,support_score,profile,fingerprint,revision,updated_at,category"
    )
    store(database, [review("a", "r1", category="toys")])
    drain(database)

    header, first, *_ = csv.reader(io.StringIO(command("export", "--format", "csv").out))

    assert ",".join(header) == f"{released},product_name,unread_count,pin,no_text_reason"
    assert first[-5:] == ["toys", "", "0", "", ""]


def test_csv_cells_cannot_be_formulas(command, database):
    store(database, [review("=1+1", "r", category="@SUM(A1)")])
    drain(database)
    for text in ("=2+2", "+1 for this", "-10/10", " =2+2", "\t=2+2"):
        with database.write() as connection:
            connection.execute(summaries.update().values(text=text, sentiment_score=-0.5))
        row = next(csv.DictReader(io.StringIO(command("export", "--format", "csv").out)))
        assert (row["product_id"], row["category"], row["text"]) == (
            "'=1+1",
            "'@SUM(A1)",
            f"'{text}",
        )
        assert row["sentiment_score"] == "-0.5"
        assert json.loads(command("export").out.splitlines()[0])["text"] == text


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_failed_export_leaves_the_last_one(command):
    Path("out.jsonl").write_text("earlier")
    assert (
        command("export", "-o", "out.jsonl", "--database-url", "sqlite:///no/such.db").status == 1
    )
    assert [each.read_text() for each in Path().glob("out.*")] == ["earlier"]
    assert "Cannot write" in command("export", "-o", "no/such.csv").err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("name", ["export", "status"])
def test_a_full_disk_under_the_output_is_reported(command, database, name):
    store(database, reviews_of("a"))
    drain(database)
    with Path("/dev/full").open("w") as full:
        finished = subprocess.run(
            [sys.executable, "-m", "revsum", name],
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    [message] = finished.stderr.splitlines()
    assert finished.returncode == 1
    assert "No space left on device" in message


def test_one_products_block_goes_to_the_output_or_a_file(command, database):
    store(database, shoppers_reviews("a"))
    drain(database)
    html = command("export", "a", "--format", "html", "--accent", "c00").out
    assert "<details" in html
    assert "--revsum-accent: #c00;" in html
    assert html.isascii()
    assert "<script" not in html
    assert command("export", "a", "-o", "a.html", "--accent", "c00").status == 0
    assert Path("a.html").read_text() == html

    command("delete", "a")
    assert "no product 'a'" in command("export", "a", "-o", "a.html").err
    assert list(Path().glob("a.*")) == []


def test_a_folder_of_blocks_has_safe_names_and_none_that_is_stale(command, database):
    names = {
        "B00-x_1.2": "B00-x_1.2.html",
        "../up/é": "%2E.%2Fup%2F%C3%A9.html",
        "-rf": "%2Drf.html",
        "é" * 255: f"+{hashlib.sha256('é'.encode() * 255).hexdigest()}.html",
    }
    store(database, [e for each in [*names, "gone", "hidden"] for e in shoppers_reviews(each)])
    drain(database)
    folder = Path("site/blocks")
    assert command("export", "--format", "html", "-o", folder).status == 0
    assert all("Customers say" in each.read_text() for each in folder.iterdir())

    (folder / "about.html").write_text("the shop's own")
    untouched = (folder / "%2Drf.html").stat().st_ino
    command("delete", "gone")
    command("hide", "hidden", "--reason", "a recall")
    finished = command("export", "--format", "html", "-o", folder)

    assert "5 blocks in site/blocks, 1 with no text to show. Removed 1 " in finished.err
    assert {e.name for e in folder.iterdir()} == {*names.values(), "hidden.html", "about.html"}
    assert (folder / "hidden.html").read_text() == "<!-- revsum block -->\n"
    assert (folder / "%2Drf.html").stat().st_ino == untouched


def test_naming_products_touches_only_their_blocks(command, database):
    store(database, [each for name in "abc" for each in shoppers_reviews(name)])
    drain(database)
    assert command("export", "c", "--format", "html", "-o", "out/").status == 0
    assert command("export", "a", "--format", "html", "-o", "out").status == 0
    command("delete", "a")
    finished = command("export", "a", "b", "--format", "html", "-o", "out")
    assert (finished.status, "no product 'a'" in finished.err) == (1, True)
    assert sorted(each.name for each in Path("out").iterdir()) == ["b.html", "c.html"]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_export_of_blocks_refuses_what_it_cannot_do_well(command, database):
    store(database, shoppers_reviews("index"))
    Path("index.html").write_text("the shop's own")
    for arguments, message in (
        (("--format", "html", "-o", "."), "index.html is not a block"),
        (("--format", "html"), "give a folder"),
        (("-o", "all.html"), "give a folder"),
        (("--format", "html", "-o", "index.html/"), "Cannot write"),
        (("index", "--format", "html", "--accent", "red"), "not a colour"),
        (("--font", "serif"), "Add --format html"),
    ):
        finished = command("export", *arguments)
        assert (finished.status, finished.out) == (1, "")
        assert message in finished.err
    assert Path("index.html").read_text() == "the shop's own"
