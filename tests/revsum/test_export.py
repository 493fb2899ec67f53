import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from db.tables import summaries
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
