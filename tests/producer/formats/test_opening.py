import gzip
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from producer.errors import InputError
from producer.ingest import preview_files
from producer.limits import MAX_ROW_LENGTH, MAX_TEXT_LENGTH
from producer.options import ReadOptions

TABLE = "product_id,text\n" + "".join(f"P1,Review number {number}\n" for number in range(3000))


def test_gzipped_standard_input_is_read(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TABLE.encode()))))
    report = preview_files([Path("-")], options=ReadOptions()).report
    assert (report.added, report.files[0].file) == (3000, "standard input")


def test_gzip_cut_short_loads_its_whole_lines_and_says_so(read):
    result = read(gzip.compress(TABLE.encode())[:-500])
    assert 2000 < result.report.added < 3000
    assert result.file.cut_short
    assert "cut short" in result.rejections[result.report.added + 2]


def test_other_encodings_need_their_name(read):
    content = "product_id,text\nP1,Отличный чайник и быстро кипит\n".encode("cp1251")
    with pytest.raises(InputError, match="--encoding"):
        read(content)
    assert read(content, encoding="cp1251").values("text") == ["Отличный чайник и быстро кипит"]


def test_utf16_with_no_byte_order_mark_needs_its_name(read):
    content = "product_id,text\nP1,Good\n".encode("utf-16-le")
    with pytest.raises(InputError, match="--encoding utf-16-le"):
        read(content)
    assert read(content, encoding="utf-16-le").values("text") == ["Good"]


def test_bytes_outside_the_encoding_reject_their_row(read):
    result = read(b"product_id,text\nP1,Caf\xe9\nP1,Good\n", encoding="utf-8")
    assert result.values("text") == ["Good"]
    assert "--encoding" in result.rejections[2]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_file_cut_inside_a_character_keeps_its_encoding(read, encoding):
    result = read("product_id,text\nthé,Très bon\nthé,Bon 🎉".encode(encoding)[:-1])
    assert result.values("product_id") == ["thé"]
    assert not result.report.complete


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.text(st.characters(codec="utf-8"), min_size=1))
def test_utf8_is_never_taken_for_another_encoding(read, text):
    content = json.dumps({"product_id": "thé", "rating": 5, "text": text}, ensure_ascii=False)
    assert read(content).values("product_id") == ["thé"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\xd0\xcf\x11\xe0" + bytes(99), "xls workbook"), (bytes(range(256)) * 9, "not text")],
)
def test_file_of_another_kind_is_an_error(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(("name", "message"), [("gone.csv", "no such file"), (".", "a folder")])
def test_path_that_is_no_file_is_an_error(name, message):
    with pytest.raises(InputError, match=message):
        preview_files([Path(name)], options=ReadOptions())


def test_review_at_the_limit_loads_whole_and_longer_ones_are_rejected(read):
    lengths = [MAX_TEXT_LENGTH, MAX_TEXT_LENGTH + 1, MAX_ROW_LENGTH * 2, 4]
    result = read("product_id,text\n" + "".join(f"P1,{'a' * length}\n" for length in lengths))
    assert [len(text) for text in result.values("text")] == [MAX_TEXT_LENGTH, 4]
    assert result.rejections == {
        3: "text has 100,001 characters; the limit is 100,000",
        4: "the line is longer than the limit of 2,000,000 characters",
    }


def test_endless_line_ends_the_file(read, monkeypatch):
    monkeypatch.setattr("producer.formats.textfile.MAX_SKIPPED_LENGTH", MAX_ROW_LENGTH)
    result = read("product_id,text\nP1,Good\nP1," + "a" * MAX_ROW_LENGTH * 2)
    assert (result.report.added, result.file.cut_short) == (1, True)
