"""Say what was chosen by content, and what was left unread that may matter."""

import shlex
from collections.abc import Iterator, Mapping

from producer.columns.clues import ASIDE, CLUES, FAMILY, mentions
from producer.columns.content import Sample
from producer.columns.doubts import column_flag, examples
from producer.columns.meaning import Columns
from producer.options import ReadOptions

_WORTH_READING = {
    "text": ("prose", ("prose varied",)),
    "rating": ("ratings", ("stars", "verdicts")),
    "created_at": ("dates", ("dates",)),
}


def notes(
    columns: Columns, sample: Sample, overruled: Mapping[str, str], options: ReadOptions
) -> Iterator[str]:
    chosen = [
        f"{field}={names[0]}" + (f" (not {overruled[field]})" if field in overruled else "")
        for field, names in columns.by_field.items()
        if field in columns.found_by_content
    ]
    if chosen:
        yield f"Chosen by content: {', '.join(chosen)}. --column FIELD=NAME chooses otherwise."
    for field, name in overruled.items():
        if field not in columns.by_field:
            yield f"{name} was not used as the {field}: it holds {examples(sample.columns[name])}."
    if columns.thumbs:
        yield "The ratings are thumbs: up is 5 stars, and down is 1."
    elif columns.rating_scale != options.rating_scale:
        yield f"Ratings were read as out of {columns.rating_scale}. --rating-scale says otherwise."
    if columns.date_order != options.date_order:
        yield f"Dates were read {columns.date_order}."
    if "product_id" not in columns.by_field:
        return
    if options.product is not None:
        yield (
            "--product was not used, as this file has a product column. "
            "To use it anyway, add --column product_id=."
        )
    products = sample.columns[columns.by_field["product_id"][0]]
    for name in columns.ignored:
        if mentions(name, FAMILY) and CLUES["product_id"].is_named(name):
            pairs = {(row.get(name), row.get(products.name)) for row in sample.rows if name in row}
            if len(pairs) > len(sample.columns[name].distinct):
                flag = shlex.join(column_flag("product_id", name))
                yield f"Some products share a {name}. To join such variants, add {flag}."


def warnings(columns: Columns, sample: Sample, options: ReadOptions) -> Iterator[str]:
    for name in columns.ignored:
        column = sample.columns[name]
        if mentions(name, ASIDE):
            continue
        for field, (kind, traits) in _WORTH_READING.items():
            is_read = field in columns.by_field
            if options.columns.get(field) == "" or (is_read and name in columns.layout.spare):
                continue
            if column.has_any(traits) or (not is_read and CLUES[field].might_suit(column)):
                if field == "text" and not column.prose:
                    continue
                flag = shlex.join(column_flag(field, name))
                yield (
                    f"{name} seems to hold {kind} ({examples(column)}) and was not used. "
                    f"To use it{' instead' if is_read else ''}, add {flag}."
                )
                break
