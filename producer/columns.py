"""Decide which of a file's columns holds which field, or say why that cannot be decided."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from producer.errors import InputError
from producer.layouts import (
    FIELD_BY_KEY,
    ORDINARY_NAMES,
    UNUSED_KEYS,
    Layout,
    find_layout,
    name_key,
)
from producer.options import FIELDS, ReadOptions

_FIELDS_OF_MANY_COLUMNS = ("status", "hidden")


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The meaning of a file's columns."""

    layout: Layout
    by_field: Mapping[str, tuple[str, ...]]
    ignored: tuple[str, ...] = ()


def fields_named(names: Iterable[object], options: ReadOptions) -> set[str]:
    """The fields that these names could stand for: what tells a header from a title or a row."""
    keys = {name_key(name) for name in names if isinstance(name, str) and len(name) < 200}
    chosen = {field for field, name in options.columns.items() if name and name_key(name) in keys}
    return chosen | {FIELD_BY_KEY[key] for key in keys if key in FIELD_BY_KEY}


def choose_columns(names: Sequence[str], options: ReadOptions) -> Columns:
    """Give each field its columns: the user's choice, else the layout's, else an ordinary name."""
    layout = find_layout({name_key(name) for name in names})
    by_field = {field: _named(field, name, names) for field, name in options.columns.items()}
    for field, wanted in layout.columns.items():
        found = _matching(wanted, _free(names, by_field))
        if field not in by_field and (found or not wanted):
            if len({name_key(name) for name in found}) < len(found):
                raise _ambiguous(field, found)
            by_field[field] = found
    for field in ORDINARY_NAMES:
        if field not in by_field:
            by_field[field] = _ordinary(field, _free(names, by_field))
    columns = Columns(
        layout=layout,
        by_field={field: by_field[field] for field in FIELDS if by_field.get(field)},
        ignored=tuple(name for name in _free(names, by_field) if name),
    )
    _require_enough(columns, names, options)
    return columns


def _free(names: Sequence[str], by_field: Mapping[str, tuple[str, ...]]) -> list[str]:
    taken = {name for chosen in by_field.values() for name in chosen}
    return [name for name in names if name not in taken]


def _matching(wanted: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for want in wanted for name in names if name_key(name) == name_key(want))


def _named(field: str, wanted: str, names: Sequence[str]) -> tuple[str, ...]:
    if not wanted:
        return ()
    found = tuple(name for name in names if name == wanted) or _matching([wanted], names)
    if not found:
        raise InputError(
            f"there is no column {wanted!r} (found: {_listed(names)}). Correct --column {field}=."
        )
    if len(found) > 1:
        raise _ambiguous(field, found)
    return found


def _ordinary(field: str, names: Sequence[str]) -> tuple[str, ...]:
    for group in ORDINARY_NAMES[field]:
        if found := _matching(group, names):
            if len(found) > 1 and field not in _FIELDS_OF_MANY_COLUMNS:
                raise _ambiguous(field, found)
            return found
    return ()


def _ambiguous(field: str, found: Sequence[str]) -> InputError:
    if len(set(found)) == 1:
        return InputError(f"{len(found)} columns are named {found[0]!r}. Rename all but one.")
    return InputError(
        f"more than one column could be the {field} ({_listed(found)}). "
        f"Choose with {_flag(field, found[0])}."
    )


def _require_enough(columns: Columns, names: Sequence[str], options: ReadOptions) -> None:
    fields = columns.by_field
    if "text" not in fields:
        unknown = [
            name
            for name in columns.ignored
            if name_key(name) not in FIELD_BY_KEY and name_key(name) not in UNUSED_KEYS
        ]
        needs_no_text = "rating" in fields or "deleted" in fields
        if not needs_no_text or (unknown and "text" not in options.columns):
            raise InputError(
                f"no column looks like the review text (found: {_listed(names)}). "
                f"Name it with {_flag('text', unknown[-1] if unknown else 'NAME')}."
                + (" If there is none, say so with --column text=." if needs_no_text else "")
            )
    if "product_id" not in fields and options.product is None:
        raise InputError(
            f"no column looks like the product (found: {_listed(names)}). "
            "Give the product with --product ID, or name its column with --column product_id=NAME."
        )


def _flag(field: str, name: str) -> str:
    argument = f"{field}={name[:60]}"
    return f"--column {argument if name.isidentifier() else repr(argument)}"


def _listed(names: Sequence[str]) -> str:
    shown = [name[:40] if name.isprintable() else repr(name[:40]) for name in names if name]
    return ", ".join(shown[:30] + ["..."] * (len(shown) > 30))
