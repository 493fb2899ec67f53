"""Write summaries as JSON Lines or CSV, one summary a line."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import TextIO

from db.reading import Product, Summary
from revsum.errors import InputError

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
            labels = {"category": product.category, "product_name": product.name}
            line = to_json(asdict(summary) | labels)
            # Legal inside a JSON string, but some readers end a line there.
            file.write(
                line.translate({0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}) + "\n"
            )


def write_csv(products: Iterable[Product], file: TextIO) -> None:
    """Key points and citations do not fit a cell, so only JSON Lines has them."""
    names = [each.name for each in fields(Summary) if each.name not in ("key_points", "citations")]
    writer = csv.writer(file)
    writer.writerow([*names, "category", "product_name"])
    for product in products:
        for summary in product.summaries:
            values = [*(getattr(summary, name) for name in names), product.category, product.name]
            writer.writerow(map(_cell, values))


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
