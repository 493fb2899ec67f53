"""Walk a JSON document of any size, holding one review in memory at a time."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from producer.errors import CutShortError, InputError
from producer.limits import MAX_JSON_DEPTH, MAX_ROW_LENGTH

TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH} levels"
DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_WRAPPER_DEPTH = 3

IsReviewList = Callable[[str, object], bool]
"""Judges a list by its key and its first item."""


@dataclass(frozen=True, slots=True)
class Item:
    line: int
    value: object
    source: str


class JsonDocument:
    """An array of reviews, an object that holds one, or a series of these or of single reviews."""

    def __init__(self, blocks: Iterator[str], is_review_list: IsReviewList) -> None:
        self._blocks = blocks
        self._is_review_list = is_review_list
        self._text = ""
        self._position = 0
        self._line = 1
        self._list_path: str | None = None
        self._lists_found = 0

    def items(self) -> Iterator[Item]:
        while opening := self._peek():
            if opening == "[":
                yield from self._array()
                continue
            line, lists_before = self._line, self._lists_found
            rest = yield from self._object(())
            if self._lists_found == lists_before:
                yield Item(line, rest, json.dumps(rest, ensure_ascii=False))

    def _array(self) -> Iterator[Item]:
        for _ in self._members("[", "]"):
            yield self._value()

    def _object(self, path: tuple[str, ...]) -> Generator[Item, None, dict[str, object]]:
        """Yield the items of the object's list of reviews, and return its other members."""
        rest: dict[str, object] = {}
        length = 0
        for _ in self._members("{", "}"):
            name = self._value()
            key = str(name.value)
            self._expect(":")
            if self._peek() == "[":
                rest[key] = yield from self._list((*path, key))
            elif self._peek() == "{" and len(path) < _WRAPPER_DEPTH:
                rest[key] = yield from self._object((*path, key))
            else:
                rest[key] = self._value().value
            length += len(name.source) + len(str(rest[key]))
            self._check_length(length)
        return rest

    def _list(self, path: tuple[str, ...]) -> Generator[Item, None, list[object]]:
        """Yield the items if they are reviews, and otherwise return them."""
        items = self._array()
        first = next(items, None)
        if self._is_review_list(path[-1], first.value if first else None):
            self._lists_found += 1
            if first is not None:
                self._claim(".".join(path))
                yield first
                yield from items
            return []
        values, length = [first.value] if first else [], 0
        for item in items:
            values.append(item.value)
            length += len(item.source)
            self._check_length(length)
        return values

    def _claim(self, path: str) -> None:
        if self._list_path not in (None, path):
            raise InputError(
                f"both {self._list_path!r} and {path!r} could be the list of reviews. "
                "Save the right one as a file of its own."
            )
        self._list_path = path

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each member, for the caller to read it."""
        self._expect(opening)
        while self._peek() != closing:
            yield
            if self._peek() != closing:
                self._expect(",")
        self._expect(closing)

    def _value(self) -> Item:
        self._peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise CutShortError(self._line, TOO_DEEP) from None
            except ValueError as error:
                # Until the limit, the fault may only be that the value's end is not yet read.
                too_long = len(self._text) - self._position > MAX_ROW_LENGTH
                if too_long or not self._read_more():
                    detail = getattr(error, "msg", "a number is too long")
                    raise self._broken(detail, too_long=too_long) from None
            else:
                # A number at the end of what is read may go on, as "1" or "1e" does to "1e5".
                near_end = isinstance(value, int | float) and len(self._text) - end < 3
                if not near_end or not self._read_more():
                    item = Item(self._line, value, self._text[self._position : end])
                    self._advance(end)
                    return item

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise self._broken(f"Expecting {character!r}")
        self._position += 1

    def _peek(self) -> str:
        while True:
            if space := _SPACE.match(self._text, self._position):
                self._advance(space.end())
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._position, end)
        self._position = end

    def _read_more(self) -> bool:
        """At least double what is unread, so that a long value is parsed only a few times."""
        unread = self._text[self._position :]
        more = ""
        while len(more) <= len(unread) and (block := next(self._blocks, "")):
            more += block
        if more:
            self._text, self._position = unread + more, 0
        return bool(more)

    def _check_length(self, length: int) -> None:
        if length > MAX_ROW_LENGTH:
            raise CutShortError(
                self._line,
                f"a value that is not a list of reviews is over {MAX_ROW_LENGTH:,} characters long",
            )

    def _broken(self, detail: str, *, too_long: bool = False) -> CutShortError:
        cause = f"the JSON is cut short or broken here ({detail})"
        if too_long:
            cause += f", or an item is longer than the limit of {MAX_ROW_LENGTH:,} characters"
        return CutShortError(self._line, f"{cause}; nothing after it was read")
