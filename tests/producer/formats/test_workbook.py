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
    monkeypatch.setattr("producer.formats.workbook.MAX_XLSX_BYTES", 1000)
    with pytest.raises(InputError, match="Save it as CSV"):
        read({"Data": TABLE})


def test_stray_cell_in_a_far_corner_is_refused(read):
    workbook = openpyxl.Workbook()
    workbook.active.append(TABLE[0])
    workbook.active["BZ1000000"] = "x"
    workbook.save("far.xlsx")
    with pytest.raises(InputError, match="reaches to cell BZ1000000"):
        read(Path("far.xlsx").read_bytes())


def test_zip_of_other_files_is_named_as_such(read):
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("reviews.csv", "product_id,text\n")
    with pytest.raises(InputError, match="Unpack it first"):
        read(Path("export.zip").read_bytes())
