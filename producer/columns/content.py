"""What a column holds, judged from a sample of the file's rows."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeVar

from producer.errors import RowError
from producer.fields.cells import as_lines, is_missing
from producer.fields.dates import looks_like_date, parse_date
from producer.fields.ratings import STARS, Rating, is_verdict, parse_rating, parse_thumb
from producer.formats.rows import Export
from producer.options import DateOrder

_T = TypeVar("_T")

_SAMPLE_ROWS = 1000
_SAMPLED_FROM = 20_000
_SAMPLE_CELLS = 50_000
_VALUE_LENGTH = 300
_MOST = 0.8
"""The share of a column's values that make it what they are. The rest may be slips."""

_LETTER = re.compile(r"[^\W\d_]")
# Chinese, Japanese and Thai put no spaces between words.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{1,2}|[^\W\d_][^\s]*")
_LOWER_CASE_WORD = re.compile(r" [a-z]")
_SENTENCE_END = tuple(".!?。！")
_ADDRESS = re.compile(r"\S*(?:://|@|www\.)\S*|[\[{].*['\"].*", re.DOTALL)
_NUMBER = re.compile(r"\d+")
_CODE = re.compile(
    r"(?![a-z]{2}[-_][A-Z]{2}$|v?\d+(?:\.\d+)+$)"  # Not a locale or a version.
    r"(?=.*[^\W\d_])(?=.*\d|[a-z]+[-_.][a-z])[\w.:/=+-]+"
)


@dataclass(frozen=True)
class Content:
    """One column. Each trait that `clues.toml` may ask for is a property here."""

    name: str
    values: Sequence[str]
    """In the file's order, cut short, and without the missing ones."""

    def has_any(self, traits: Iterable[str]) -> bool:
        """A trait such as "code repeated" asks for both."""
        return bool(self.values) and any(
            all(getattr(self, each) for each in trait.split()) for trait in traits
        )

    @cached_property
    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self.values))

    @cached_property
    def words(self) -> bool:
        """Text of any length that is not a spelling of something else."""
        lettered = _mostly(
            self.values, lambda v: _LETTER.search(v) and not _ADDRESS.fullmatch(v), 0.6
        )
        coded = self.code and not _mostly(self.values, lambda value: value.endswith(_SENTENCE_END))
        return lettered and not (coded or self.flags or self._ratings or self.dates)

    @cached_property
    def prose(self) -> bool:
        if not self.words or (len(self.distinct) == 1 and not self.sentences):
            return False
        length = sum(len(_WORD.findall(value)) for value in self.values) / len(self.values)
        # Names have two words too, but capitals on both.
        phrases = self.unique and _mostly(self.values, _LOWER_CASE_WORD.search, 0.5)
        return length >= 3 or (length >= 1.5 and (self.sentences or phrases))

    @property
    def varied(self) -> bool:
        """More than a handful of labels."""
        return len(self.distinct) > min(5, len(self.values) / 4)

    @property
    def weight(self) -> int:
        return sum(map(len, self.distinct))

    @cached_property
    def label(self) -> bool:
        """Could name something."""
        other = self.flags or self.counter or self.dates or self.sentences
        return not other and _mostly(
            self.values, lambda value: len(value) < 200 and not _ADDRESS.fullmatch(value)
        )

    @cached_property
    def code(self) -> bool:
        """Such as B0013FRNKG, kettle-xl or com.example.app."""
        return _mostly(self.values, _CODE.fullmatch) and not (self._ratings or self.dates)

    @cached_property
    def serial(self) -> bool:
        """Long whole numbers that do not just count the rows."""
        digits = _mostly(self.values, lambda value: len(value) >= 5 and _NUMBER.fullmatch(value))
        return digits and not (self.counter or self.dates)

    @cached_property
    def counter(self) -> bool:
        if len(self.values) <= STARS or not all(map(_NUMBER.fullmatch, self.values)):
            return False
        top = [int(value) for value in self.values[:20]]
        return top[0] <= 1 and all(b == a + 1 for a, b in pairwise(top))

    @property
    def repeated(self) -> bool:
        return len(self.distinct) <= _MOST * len(self.values)

    @property
    def unique(self) -> bool:
        # An export may have a few of its rows twice.
        return len(self.distinct) >= 0.9 * len(self.values)

    @cached_property
    def stars(self) -> bool:
        fitting = [each for each in self._ratings if each.scale or 1 <= each.value <= STARS]
        return len(fitting) >= _MOST * len(self.values) and not (self.flags or self.counter)

    @cached_property
    def scale(self) -> int | None:
        """10 or 100, if these are numbers that reach near it and not beyond."""
        top = max((each.value for each in self._ratings), default=0)
        if self.stars or self.counter:
            return None
        return 10 if 8 <= top <= 10 else 100 if 60 <= top <= 100 else None

    @property
    def above_five(self) -> bool:
        return any(each.value > STARS and not each.scale for each in self._ratings)

    @property
    def numbers(self) -> bool:
        """Could be ratings on some scale."""
        return _mostly(self._ratings, lambda each: each.scale or each.value <= 100)

    @cached_property
    def flags(self) -> bool:
        """Two-sided, such as 1 and 0, or True and False."""
        return _mostly(self.values, lambda value: parse_thumb(value) is not None, 0.98)

    @property
    def verdicts(self) -> bool:
        """Flags that say what they mean, such as Recommended."""
        return _mostly(self.values, is_verdict)

    @cached_property
    def dates(self) -> bool:
        return _mostly(self._spread, looks_like_date)

    @cached_property
    def days(self) -> list[int]:
        """The days that the values stand for, read as generously as a date column's are."""
        days = []
        for value in self._spread:
            for order in DateOrder:
                with suppress(RowError):
                    if moment := parse_date(value, self.name, order):
                        days.append(moment.toordinal())
                        break
        return days

    @property
    def datable(self) -> bool:
        """Such as a spreadsheet's day numbers, or dates of which the recent ones lack a year."""
        return len(self.days) >= len(self._spread) / 3

    @property
    def _spread(self) -> Sequence[str]:
        """Parsing a date is slow, above all when it fails."""
        return self.values[:: len(self.values) // 40 + 1]

    @cached_property
    def sentences(self) -> bool:
        return _mostly(self.values, lambda value: value.endswith(_SENTENCE_END), 0.5)

    @cached_property
    def _ratings(self) -> list[Rating]:
        """The values as ratings, if most of them are."""
        ratings = []
        for value in self.values:
            with suppress(RowError):
                if len(value) < 40 and (rating := parse_rating(value)):
                    ratings.append(rating)
        return ratings if len(ratings) >= _MOST * len(self.values) else []


def _mostly(items: Sequence[_T], test: Callable[[_T], object], share: float = _MOST) -> bool:
    return bool(items) and sum(bool(test(item)) for item in items) >= share * len(items)


@dataclass(frozen=True)
class Sample:
    rows: Sequence[dict[str, str]]
    columns: dict[str, Content]


def take_sample(export: Export) -> Sample:
    """Half from the top, where neighbours show what repeats, and half from further down."""
    names = list(dict.fromkeys(export.columns))
    half = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(names)) // 2
    chance = random.Random(0)
    kept: list[dict[str, str]] = []
    for number, row in enumerate(islice(export.whole_rows(), _SAMPLED_FROM)):
        place = number if number < 2 * half else chance.randrange(half, number + 1)
        if place < 2 * half:
            kept[place : place + 1] = [dict(_cells(names, row.values))]
    return Sample(
        kept, {name: Content(name, [row[name] for row in kept if name in row]) for name in names}
    )


def _cells(names: Sequence[str], row: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for name in names:
        with suppress(RowError):
            if not is_missing(value := row.get(name)) and (text := as_lines(value, name)):
                yield name, text.strip()[:_VALUE_LENGTH]
