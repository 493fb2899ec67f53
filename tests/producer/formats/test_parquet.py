import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from producer.errors import InputError


def written(**columns):
    parquet.write_table(pa.table(columns), "made.parquet", row_group_size=700)
    return Path("made.parquet").read_bytes()


def test_parquet_gives_the_same_rows_as_csv(read):
    content = written(
        product=[{"id": Decimal(1078)}],
        rating=pa.array([4.1], pa.float32()),
        text=["Très bien".encode()],
        created_at=pa.array([1709287200_000000001], pa.timestamp("ns", "Asia/Tokyo")),
    )
    table = "product_id,rating,text,created_at\n1078,4.1,Très bien,2024-03-01T10:00:00Z\n"
    assert read(content).rows == read(table).rows != ()


def test_every_row_group_is_read_and_rows_are_named_by_number(read):
    result = read(written(sku=["P1"] * 1999 + [None], text=[f"Review {n}" for n in range(2000)]))
    assert (result.report.added, list(result.rejections)) == (1999, [2000])


def test_parquet_cut_short_is_an_error(read):
    with pytest.raises(InputError, match="Parquet file is damaged"):
        read(written(sku=["P1"], text=["Good"])[:-20])


def test_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "producer.formats.parquet", raising=False)
    with pytest.raises(InputError, match=r"\[parquet\]"):
        read(b"PAR1")
