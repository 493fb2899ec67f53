"""JSON Lines and JSON documents, as rows whose columns are the objects' keys."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from producer.columns.names import fields_named
from producer.errors import CutShortError, InputError
from producer.formats.json_document import DECODER, TOO_DEEP, IsReviewList, Item, JsonDocument
from producer.formats.rows import BadRow, Export, Row
from producer.formats.textfile import TextFile
from producer.layouts import REVIEW_LIST_KEYS, name_key
from producer.limits import MAX_COLUMNS, MAX_JSON_DEPTH, MAX_ROW_LENGTH
from producer.options import ReadOptions

_DOCUMENT_START = re.compile(r'[\s\ufeff]*(?:\[\s*(?:[\[\]{]|\Z)|\{\s*["}])')
_OBJECT_LINE = re.compile(r'^\{ *"', re.MULTILINE)


def open_json(file: TextFile, options: ReadOptions) -> Export | None:
    """None if the file is not JSON. The content decides, as names often mislead."""
    top = ""
    with suppress(CutShortError):
        for block in file.blocks():
            top += block
            if len(top) > MAX_ROW_LENGTH or ("\n" in block and top.lstrip().count("\n") >= 3):
                break
    lines = top.lstrip("\ufeff").strip().split("\n")[:3]
    if len(lines) == 1 and len(top) > MAX_ROW_LENGTH:
        # Either a document on one line, or JSON Lines whose first is too long.
        with suppress(CutShortError):
            lines += [line[1] for line in islice(file.lines(), 1, 3) if isinstance(line, tuple)]
    starts_as_json = _DOCUMENT_START.match(top) is not None
    if not starts_as_json and not _follows_stray_line(lines, options):
        return None
    is_review_list = partial(_is_review_list, options)
    as_lines = not starts_as_json or _is_one_review_a_line(lines, is_review_list, options)

    def rows() -> Iterator[Row | BadRow]:
        items = _lines(file) if as_lines else JsonDocument(file.blocks(), is_review_list).items()
        return (item if isinstance(item, BadRow) else _row(item, file) for item in items)

    return Export(
        format=f"{'JSON Lines' if as_lines else 'JSON'}, {file.encoding}",
        columns=_keys(rows, options),
        rows=rows,
    )


def _follows_stray_line(lines: list[str], options: ReadOptions) -> bool:
    """Whether JSON Lines follow a comment or a broken line, as opposed to a table's header."""
    is_header = fields_named(re.split(r"[,;|\t]", lines[0]), options) and '":' not in lines[0]
    return not is_header and any(_OBJECT_LINE.match(line) for line in lines[1:])


def _is_review_list(options: ReadOptions, key: str, first_item: object) -> bool:
    if name_key(key) in REVIEW_LIST_KEYS:
        return first_item is None or isinstance(first_item, dict)
    if not isinstance(first_item, dict):
        return False
    # Replies and photo captions have text too, but no rating or product.
    fields = fields_named(first_item, options)
    return len(fields & {"product_id", "text", "rating", "deleted"}) >= 2 or (
        options.product is not None and "text" in fields
    )


def _is_one_review_a_line(
    lines: list[str], is_review_list: IsReviewList, options: ReadOptions
) -> bool:
    first = lines[0].strip()
    if first.startswith("["):
        return False
    try:
        value = DECODER.decode(first)
    except (ValueError, RecursionError):
        opens_list = first.endswith(("[", "{")) or (first.endswith(",") and "[" in first)
        objects = [line.rstrip() for line in lines[1:] if _OBJECT_LINE.match(line)]
        # The items of a list have commas between them.
        return len(objects) > 1 and objects[0].endswith("}") if opens_list else bool(objects)
    if "text" in fields_named([k for k, v in value.items() if isinstance(v, str)], options):
        return True
    try:
        inside = JsonDocument(iter([first]), is_review_list).items()
        return [item.value for item in inside] == [value]
    except CutShortError:
        return True


def _lines(file: TextFile) -> Iterator[Item | BadRow]:
    for line in file.lines():
        if isinstance(line, BadRow):
            yield line
        elif text := line[1].strip():
            try:
                yield Item(line[0], DECODER.decode(text.removesuffix(",")), text)
            except RecursionError:
                yield BadRow(line[0], TOO_DEEP, text)
            except ValueError as error:
                detail = getattr(error, "msg", "a number is too long")
                yield BadRow(line[0], f"not valid JSON ({detail})", text)


def _row(item: Item, file: TextFile) -> Row | BadRow:
    """Members of an inner object become columns too: {"product": {"id": 1}} has product.id."""
    if not isinstance(item.value, dict):
        return BadRow(item.line, "not a JSON object", item.source)
    if cause := file.undecodable(item.source):
        return BadRow(item.line, cause, item.source)
    objects = item.source.count("{")
    if objects + item.source.count("[") > MAX_JSON_DEPTH and is_too_deep(item.value):
        return BadRow(item.line, TOO_DEEP, item.source)
    if objects == 1:
        return Row(item.line, item.value)
    inner = _members(item.value)
    return Row(item.line, _members(inner) | inner | item.value)


def _members(outer: dict[str, object]) -> dict[str, object]:
    return {
        f"{key}.{inner_key}": value
        for key, member in outer.items()
        if isinstance(member, dict)
        for inner_key, value in member.items()
    }


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return any(isinstance(child, dict | list) for child in level)


def _keys(rows: Callable[[], Iterator[Row | BadRow]], options: ReadOptions) -> list[str]:
    """Every key in the file: `deleted` or `text` may first appear on the last line."""
    keys: dict[str, None] = {}
    objects: dict[str, None] = {}
    first_fault: str | None = None
    try:
        for row in rows():
            if isinstance(row, BadRow):
                first_fault = first_fault or f"line {row.line}: {row.cause}"
            elif not row.values.keys() <= keys.keys():
                for key, value in row.values.items():
                    (objects if value is None or isinstance(value, dict) else keys)[key] = None
                if len(keys) + len(objects) > MAX_COLUMNS:
                    raise InputError(
                        f"the objects have more than the limit of {MAX_COLUMNS:,} different keys. "
                        "Give each review as an object with the same keys."
                    )
    except CutShortError as error:
        first_fault = first_fault or f"line {error.line}: {error}"
    if first_fault and not keys:
        raise InputError(f"{first_fault}.")
    parents = {key.partition(".")[0] for key in keys if "." in key}
    return [*keys, *(key for key in objects if key not in keys and key not in parents)]
