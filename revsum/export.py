"""Write summaries as JSON Lines or CSV, one summary a line."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import TextIO

from db.results import Product, Summary
from revsum.errors import InputError

_LAST_COLUMNS = ("category", "product_name", "unread_count", "pin", "no_text_reason")
"""Programs count a CSV file's columns, so a new one goes at the end."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def to_json(value: object, *, indent: int | None = None) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False, indent=indent)


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Whoever reads the file sees the old export or the new, never part of one."""
    partial = path.parent / f"{path.name}.partial"
    with reporting(path):
        try:
            with partial.open("w", encoding=encoding, newline="") as file:
                yield file
            partial.replace(path)
        finally:
            if partial.exists():
                partial.unlink()


@contextmanager
def reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_json_lines(products: Iterable[Product], file: TextIO) -> None:
    for product in products:
        for summary in product.summaries:
            line = to_json(asdict(summary) | _labels(product))
            # Legal inside a JSON string, but some readers end a line there.
            file.write(
                line.translate({0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}) + "\n"
            )


def write_csv(products: Iterable[Product], file: TextIO) -> None:
    """Key points and citations do not fit a cell, so only JSON Lines has them."""
    apart = ("key_points", "citations", *_LAST_COLUMNS)
    names = [*(each.name for each in fields(Summary) if each.name not in apart), *_LAST_COLUMNS]
    writer = csv.writer(file)
    writer.writerow(names)
    for product in products:
        labels = _labels(product)
        for summary in product.summaries:
            values = (labels[name] if name in labels else getattr(summary, name) for name in names)
            writer.writerow(map(_cell, values))


def _labels(product: Product) -> dict[str, str | None]:
    return {"category": product.category, "product_name": product.name}


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def _plain(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
