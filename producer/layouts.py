"""The known export layouts and ordinary column names, as `layouts.toml` lists them."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.resources import files

from producer.options import DateOrder


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


@dataclass(frozen=True, kw_only=True)
class Layout:
    """One vendor's export: its columns and its quirks."""

    name: str | None = None
    known_by: Sequence[Sequence[str]] = ()
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    date_order: DateOrder | None = None
    """Assumed when no date in the file settles it."""
    shop_products: Sequence[str] = ()
    """Product ids that mark a review of the shop itself."""
    product_is_list: bool = False
    zero_is_unrated: bool = False
    id_link: str = ""
    """A column of web addresses, each with the review's id in it."""
    lists_twice: bool = False
    """One review may be listed under several variants, so unread columns tell no two apart."""
    spare: Sequence[str] = ()
    """Columns that are left unread on purpose."""


_DATA = tomllib.loads(files("producer").joinpath("layouts.toml").read_text(encoding="utf-8"))

LAYOUTS = tuple(
    Layout(**{**entry, "date_order": (order := entry.get("date_order")) and DateOrder(order)})
    for entry in _DATA["layout"]
)
ORDINARY_NAMES: Mapping[str, Sequence[Sequence[str]]] = _DATA["ordinary"]
REVIEW_LIST_KEYS = frozenset(name_key(name) for name in _DATA["review_lists"])
FIELD_BY_KEY = {
    name_key(name): field_name
    for layout in LAYOUTS
    for field_name, names in layout.columns.items()
    for name in names
} | {
    name_key(name): field_name
    for field_name, groups in ORDINARY_NAMES.items()
    for group in groups
    for name in group
}


def find_layout(keys: Collection[str]) -> Layout:
    """The first layout that these columns match, or one with no name and no quirks."""
    for layout in LAYOUTS:
        if any(all(name_key(name) in keys for name in names) for names in layout.known_by):
            return layout
    return Layout()
