"""What an ingest read, and what became of each row."""

from collections.abc import Iterator
from textwrap import shorten

from producer.report import IngestReport, Preview
from revsum.cli.terminal import counted

_OUTCOMES = ("added", "changed", "unchanged", "duplicate", "skipped", "rejected")


def report_lines(report: IngestReport) -> Iterator[str]:
    previous = None
    for file in report.files:
        used = ", ".join(
            field if names == (field,) else f"{field}={' or '.join(names)}"
            for field, names in file.columns.items()
        )
        ignored = f"; ignored {', '.join(file.ignored_columns)}" if file.ignored_columns else ""
        # Files of one export are alike, and there may be hundreds.
        if (used, ignored) != previous:
            yield f"{file.file}: {file.format}; used {used}{ignored}"
        previous = used, ignored
        if not file.cut_short:
            yield from (f"{file.file}: {note}" for note in file.notes)
    counts = ", ".join(f"{getattr(report, name):,} {name}" for name in _OUTCOMES)
    products = counted(len(report.product_ids), "product")
    yield f"{counted(report.read, 'row')} of {products}: {counts}"
    yield from (f"  {count:,} skipped: {reason}" for reason, count in report.skip_reasons.items())
    if report.deleted:
        yield f"  {counted(report.deleted, 'stored review')} deleted"


def problem_lines(report: IngestReport) -> Iterator[str]:
    yield from (f"{each.file}, line {each.line}: {each.cause}" for each in report.rejections)
    if more := report.rejected - len(report.rejections):
        yield f"... and {more:,} more."
    for file in report.files:
        if file.cut_short:
            yield from (f"{file.file}: {note}" for note in file.notes)
    if report.rejected:
        yield (
            f"{counted(report.rejected, 'row')} rejected. Fix and load again; the other rows are "
            "not affected. --rejects FILE writes the rejected rows out."
        )
    if report.replace_ignored:
        yield "--replace deleted nothing, since the input was not complete."


def preview_lines(preview: Preview) -> Iterator[str]:
    yield from report_lines(preview.report)
    yield "Nothing was stored; the counts are for an empty database. The first rows:"
    for row in preview.first_rows:
        rating = "unrated" if row.rating is None else f"{row.rating:g}/5"
        date = f"{row.created_at:%Y-%m-%d}" if row.created_at else "undated"
        text = shorten(f"{row.title}: {row.text}" if row.title else row.text, 70)
        yield f"  {row.product_id} | {row.review_id} | {rating} | {date} | {text}"
