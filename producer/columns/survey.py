"""Look a file over before it is read: decide what its columns mean, or ask all that is open."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from producer.columns import advice
from producer.columns.ambiguity import (
    are_thumbs,
    date_columns,
    doubt_rating_scale,
    settle_date_order,
)
from producer.columns.choice import Choice
from producer.columns.clues import INCIDENTAL, mentions
from producer.columns.content import Sample, take_sample
from producer.columns.doubts import Doubt, unsettled
from producer.columns.former import former_readings
from producer.columns.meaning import Columns
from producer.columns.names import Named, free, read_names
from producer.errors import quoted
from producer.fields.dates import reads_both_ways
from producer.formats.rows import Export
from producer.layouts import name_key
from producer.options import FIELDS, DateOrder, ReadOptions


@dataclass(frozen=True, kw_only=True)
class Survey:
    columns: Columns
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def survey(export: Export, options: ReadOptions, stem: str) -> Survey:
    """`stem` is the product id to suggest for a file that has none."""
    if not export.columns:  # An empty JSON list has no rows that would need any.
        return Survey(columns=Columns(by_field={}))
    named, sample = read_names(export.columns, options), take_sample(export)
    choice = Choice(named, sample, options, stem)
    columns = _with_rating_kind(_chosen(named, choice, options), export, sample)
    doubts = list(choice.doubts)
    order = _date_order(export, columns, sample)
    if isinstance(order, Doubt):
        doubts.append(order)
    else:
        columns = replace(columns, date_order=order)
    if scale := _scale_doubt(export, columns, sample):
        doubts.append(scale)

    # A file whose names give all that is required loads, whatever else it may hold.
    unread = {doubt.field for doubt in doubts}
    if doubts and not (_names_suffice(named, options) and _are_extras(doubts, named)):
        raise unsettled(doubts)
    columns = _completed(columns, unread, named, sample)
    return Survey(
        columns=columns,
        notes=tuple(advice.notes(columns, sample, choice.overruled, options)),
        warnings=(*advice.warnings(columns, sample, options), *_left_open(doubts)),
    )


def _chosen(named: Named, choice: Choice, options: ReadOptions) -> Columns:
    by_field = dict(choice.by_field)
    found = set(choice.found_by_content)
    link = [name for name in choice.unused if name_key(name) == name_key(named.layout.id_link)]
    if named.layout.id_link and link and "review_id" not in named.by_field:
        by_field["review_id"] = (link[0],)
        found.discard("review_id")
    return Columns(
        layout=named.layout,
        by_field={field: by_field[field] for field in FIELDS if by_field.get(field)},
        found_by_content=frozenset(found),
        rating_scale=options.rating_scale,
        date_order=options.date_order,
    )


def _with_rating_kind(columns: Columns, export: Export, sample: Sample) -> Columns:
    if "rating" not in columns.by_field or "rating_scale" in columns.by_field:
        return columns
    column = sample.columns[columns.by_field["rating"][0]]
    if column.flags and are_thumbs(export, columns):
        return replace(columns, thumbs=True)
    if "rating" in columns.found_by_content and not columns.rating_scale:
        return replace(columns, rating_scale=column.scale)
    return columns


def _date_order(export: Export, columns: Columns, sample: Sample) -> DateOrder | Doubt | None:
    for name in () if columns.date_order else reversed(date_columns(columns)):
        if value := next(filter(reads_both_ways, sample.columns[name].distinct), None):
            example = f"{name} {quoted(value)} could be day first or month first"
            order = settle_date_order(export, columns, example)
            if isinstance(order, Doubt) and name in columns.by_field.get("created_at", ()):
                return replace(order, field="created_at")
            return order
    return columns.date_order


def _scale_doubt(export: Export, columns: Columns, sample: Sample) -> Doubt | None:
    names = () if columns.rating_scale or columns.thumbs else columns.by_field.get("rating", ())
    if any(sample.columns[name].above_five for name in names):
        return doubt_rating_scale(export, columns)
    return None


def _names_suffice(named: Named, options: ReadOptions) -> bool:
    has_product = bool(named.by_field.get("product_id")) or options.product is not None
    return has_product and not named.by_field.keys().isdisjoint({"text", "rating"})


def _are_extras(doubts: list[Doubt], named: Named) -> bool:
    """Whether the doubts are only about columns that no name points to."""
    claimed = {*named.by_field, *named.contested}
    return all(doubt.field in {"rating", "created_at"} - claimed for doubt in doubts)


def _completed(columns: Columns, unread: set[str | None], named: Named, sample: Sample) -> Columns:
    """Less the fields that are left unread, and with what follows from those that are read."""
    by_field = {field: names for field, names in columns.by_field.items() if field not in unread}
    ignored = tuple(name for name in free(list(sample.columns), by_field) if name)
    columns = replace(
        columns,
        by_field=by_field,
        thumbs=columns.thumbs and "rating" in by_field,
        ignored=ignored,
        telling=tuple(
            name
            for name in ignored
            if not (columns.layout.lists_twice or mentions(name, INCIDENTAL))
            and not sample.columns[name].counter
            and name not in named.by_field.get("created_at", ())  # The time of scraping.
        ),
    )
    return replace(columns, former=former_readings(named.by_field, columns))


def _left_open(doubts: list[Doubt]) -> Iterator[str]:
    for doubt in doubts:
        if not doubt.candidates:
            yield f"No {doubt.field} was read: {doubt.question}"
