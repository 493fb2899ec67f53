import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from producer.errors import InputError
from producer.fields.text import clean_text

CLEAN = 'product_id,rating,text\nP1,4.5,"Très bien, it’s ""solid""\nand quick"\nP2,1,Broke\n'
TEXTS = ['Très bien, it’s "solid"\nand quick', "Broke"]
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "title rows": f"Reviews, all products\nProduct,Kettle\n\n{CLEAN}",
    "empty rows": CLEAN.replace("P2", "\n  \n,,\nP2") + ",,\n",
    "trailing separator": CLEAN.replace('quick"', 'quick",').replace("Broke", "Broke,"),
    "padded": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "decimal comma": CLEAN.replace(",", ";").replace("bien;", "bien,").replace("4.5", "4,5"),
    "sep line": "sep=^\n" + CLEAN.replace(",", "^").replace("bien^", "bien,"),
    "tabs": CLEAN.replace(",", "\t").replace("bien\t", "bien,"),
    "bars": CLEAN.replace(",", "|").replace("bien|", "bien,"),
    "totals": f"{CLEAN}Total,5.5,\n",
    "two files joined": CLEAN.replace("P2", "\ufeffproduct_id,rating,text\nP2"),
}


@pytest.mark.parametrize("name", SAVED)
def test_file_as_people_save_it_gives_the_same_rows(read, name):
    result = read(SAVED[name])
    assert result.report.complete
    assert result.values("text") == TEXTS
    assert result.rows == read(CLEAN).rows


def test_product_named_total_is_not_a_totals_row(read):
    assert read("product_id,rating\nTotal,4\nP1,5\n").values("product_id") == ["Total", "P1"]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Waterproof is a stretch', 'Fits my 13" laptop', "Fine"],
        ['"Waterproof is a stretch', "Fine", 'Mine is 13"'],
        ['"Best" kettle', "Fine", '"Unclosed to the end'],
    ],
)
def test_quotes_in_a_tsv_can_be_only_text(read, texts):
    result = read("product_id\trating\ttext\n" + "".join(f"P1\t5\t{text}\n" for text in texts))
    assert result.values("text") == texts


@pytest.mark.parametrize("later", ["Fine", 'Mine is 13"', '"Quoted, well"', '"Two\nlines"'])
def test_unclosed_quote_in_a_csv_swallows_no_other_row(read, later):
    result = read(f'product_id,rating,text\nP1,2,"Leaks\nP1,4,Good\nP1,5,{later}\n')
    assert result.values("rating") == [4, 5]
    assert list(result.rejections) == [2]
    assert "quote is not closed" in result.rejections[2]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("end", ['"Cut of', '"Two\nlines, cut, of'])
def test_file_cut_inside_a_value_rejects_that_row(read, separator, end):
    top = "product_id,rating,text\nP1,5,Good\nP1,4,".replace(",", separator)
    result = read(top + end)
    assert result.values("text") == ["Good"]
    assert list(result.rejections) == [3]


def test_bad_rows_are_named_by_the_line_they_start_on(read):
    result = read(
        'product_id,text,rating\nP1,"Two\nlines",5\nP1,Good, really,\nP1,Short\n,Lost,3\nP1,,\n'
    )
    assert result.rejections == {
        4: "4 values for 3 columns; check quotes and separators",
        5: "2 values for 3 columns; check quotes and separators",
        6: "product_id is missing",
        7: "no text and no rating",
    }


@pytest.mark.parametrize("content", ["", "\n \n", b"\xef\xbb\xbf"])
def test_empty_file_is_an_error(read, content):
    with pytest.raises(InputError, match=r"reviews\.csv: the file is empty"):
        read(content)


def test_header_alone_is_no_rows(read):
    assert read("product_id,text\n").report.read == 0


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('ab ,;"\né🎉', max_size=20), min_size=1, max_size=5), st.sampled_from(",;\t")
)
def test_whatever_a_csv_writer_writes_is_read_back(read, texts, separator):
    stream = io.StringIO()
    rows = [["product_id", "rating", "text"], *(["P1", 5, text] for text in texts)]
    csv.writer(stream, delimiter=separator).writerows(rows)
    assert read(stream.getvalue()).values("text") == [clean_text(text) for text in texts]
