"""Every review in these tests is made up."""

from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest

from db.values import ReviewChange
from producer.ingest import preview_files
from producer.options import ReadOptions
from producer.report import FileReport, IngestReport


@dataclass(frozen=True)
class Read:
    report: IngestReport
    file: FileReport
    rows: tuple[ReviewChange, ...]

    def values(self, field):
        return [getattr(row, field) for row in self.rows]

    @property
    def rejections(self):
        return {rejection.line: rejection.cause for rejection in self.report.rejections}


@pytest.fixture
def save():
    """Write text, bytes, or a workbook given as rows by sheet name."""

    def save(content, name="reviews.csv"):
        path = Path(name)
        if isinstance(content, dict):
            workbook = openpyxl.Workbook()
            workbook.remove(workbook.active)
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """Preview a file with this content."""

    def read(content, name="reviews.csv", **options):
        preview = preview_files([save(content, name)], options=ReadOptions(**options))
        report = preview.report
        assert report.read == sum(
            getattr(report, count)
            for count in ("added", "changed", "unchanged", "duplicate", "skipped", "rejected")
        )
        return Read(report, report.files[0], preview.first_rows)

    return read
