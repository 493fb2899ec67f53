import re
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from producer.errors import InputError

TABLE = [["Product ID", "Stars", "Review", "Date"], [1078, 4.5, "Good", datetime(2024, 3, 1, 10)]]  # noqa: DTZ001


def test_table_is_found_among_notes_and_titles(read):
    shifted = [[None, *row] for row in [["Export"], [], *TABLE, [], [1078, "lots", "Bad", None]]]
    result = read({"Notes": [["Read me"]], "Empty": [], "Data": [[], *shifted]}, "r.xlsx")
    [row] = result.rows
    assert (row.product_id, row.rating, row.created_at.hour) == ("1078", 4.5, 10)
    assert list(result.rejections) == [7]
    assert result.file.format == "xlsx, sheet 'Data'"


def test_two_sheets_of_reviews_are_asked_about(read):
    sheets = {"May": TABLE, "June": [TABLE[0], ["P2", 1, "Bad", None]]}
    with pytest.raises(InputError, match=r"\(May, June\). Choose with --sheet"):
        read(sheets)
    assert read(sheets, sheet="June").values("text") == ["Bad"]
    with pytest.raises(InputError, match="no sheet 'July'"):
        read(sheets, sheet="July")


def test_workbook_cut_short_is_an_error(read, save):
    with pytest.raises(InputError, match="damaged"):
        read(save({"Data": TABLE}).read_bytes()[:-200])


def test_workbook_that_unpacks_too_large_is_refused(read, monkeypatch):
    monkeypatch.setattr("producer.formats.extent.MAX_XLSX_BYTES", 1000)
    with pytest.raises(InputError, match="Save it as CSV"):
        read({"Data": TABLE})


def rewritten(change):
    """The workbook of `TABLE` with a far cell, its sheet's XML passed through `change`."""
    workbook = openpyxl.Workbook()
    for row in TABLE:
        workbook.active.append(row)
    workbook.active["CP1048576"] = 777
    workbook.save("far.xlsx")
    with zipfile.ZipFile("far.xlsx") as source, zipfile.ZipFile("new.xlsx", "w") as target:
        for name in source.namelist():
            content = source.read(name).decode()
            target.writestr(name, change(content) if "worksheets/" in name else content)
    return Path("new.xlsx").read_bytes()


@pytest.mark.parametrize("declared", ["", '<dimension ref="A1:D2"/>', r"\g<0>"])
def test_stray_value_in_a_far_corner_is_refused_whatever_size_is_declared(read, declared):
    with pytest.raises(InputError, match="row 1,048,576 and column 94"):
        read(rewritten(lambda sheet: re.sub("<dimension [^>]*>", declared, sheet)))


def test_empty_formatted_cell_in_a_far_corner_does_not_count(read):
    content = rewritten(lambda sheet: sheet.replace('t="n"><v>777</v></c>', 's="1"/>'))
    assert b'<c r="CP1048576" s="1"/>' in content
    assert read(content).values("text") == ["Good"]


def test_zip_of_other_files_is_named_as_such(read):
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("reviews.csv", "product_id,text\n")
    with pytest.raises(InputError, match="Unpack it first"):
        read(Path("export.zip").read_bytes())
