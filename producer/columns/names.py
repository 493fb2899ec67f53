"""What the flags, the known layouts and ordinary names say of a file's columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from producer.errors import InputError
from producer.layouts import FIELD_BY_KEY, ORDINARY_NAMES, Layout, find_layout, name_key
from producer.options import ReadOptions

ByField = Mapping[str, tuple[str, ...]]

_FIELDS_OF_MANY_COLUMNS = ("status", "hidden")


@dataclass(frozen=True, kw_only=True)
class Named:
    layout: Layout
    by_field: ByField
    """No columns for a field means that the flags or the layout turn it off."""
    contested: ByField
    """The fields for which several columns have an equally good name."""


def fields_named(names: Iterable[object], options: ReadOptions) -> set[str]:
    """The fields that these names could stand for: what tells a header from a title or a row."""
    keys = {name_key(name) for name in names if isinstance(name, str) and len(name) < 200}
    chosen = {
        field
        for field, name in options.columns.items()
        if name and not name.isdecimal() and name_key(name) in keys
    }
    return chosen | {FIELD_BY_KEY[key] for key in keys if key in FIELD_BY_KEY}


def read_names(names: Sequence[str], options: ReadOptions) -> Named:
    """Give each field its columns: the user's choice, else the layout's, else an ordinary name."""
    layout = find_layout({name_key(name) for name in names})
    by_field = {field: _flagged(field, name, names) for field, name in options.columns.items()}
    contested = {}
    for field, wanted in layout.columns.items():
        found = _matching(wanted, free(names, by_field))
        if field not in by_field and (found or not wanted):
            by_field[field] = found
            if len({name_key(name) for name in found}) < len(found):
                contested[field] = found
    for field, groups in ORDINARY_NAMES.items():
        unused = free(names, by_field)
        found = next(filter(None, (_matching(group, unused) for group in groups)), ())
        if field not in by_field and found:
            by_field[field] = found
            if len(found) > 1 and field not in _FIELDS_OF_MANY_COLUMNS:
                contested[field] = found
    return Named(
        layout=layout,
        by_field={field: found for field, found in by_field.items() if field not in contested},
        contested=contested,
    )


def free(names: Sequence[str], by_field: ByField) -> list[str]:
    taken = {name for chosen in by_field.values() for name in chosen}
    return [name for name in names if name not in taken]


def same_name(found: Sequence[str]) -> InputError:
    return InputError(f"{len(found)} columns are named {found[0]!r}. Rename all but one.")


def listed(names: Sequence[str]) -> str:
    shown = [name[:40] if name.isprintable() else repr(name[:40]) for name in names if name]
    return ", ".join(shown[:30] + ["..."] * (len(shown) > 30))


def _matching(wanted: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for want in wanted for name in names if name_key(name) == name_key(want))


def _flagged(field: str, wanted: str, names: Sequence[str]) -> tuple[str, ...]:
    if not wanted:
        return ()
    found = tuple(name for name in names if name == wanted) or _matching([wanted], names)
    if not found and wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        found = (names[int(wanted) - 1],)
    if not found:
        raise InputError(
            f"there is no column {wanted!r} (found: {listed(names)}). Correct --column {field}=."
        )
    if len(set(found)) > 1:
        raise InputError(
            f"{wanted!r} fits more than one column ({listed(found)}). "
            f"Spell it exactly in --column {field}=."
        )
    if len(found) > 1:
        raise same_name(found)
    return found
