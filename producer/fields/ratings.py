"""Ratings in their usual spellings, brought to a scale of 1 to 5."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from producer.errors import RowError, quoted
from producer.fields.cells import FALSE_WORDS, TRUE_WORDS, as_text, is_missing

STARS = 5
_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "ten": "10"}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORDS)})(?=\b|star|_)")
_NUMBER = r"\d+(?:[.,]\d+)?(?:e[+-]?\d{1,2})?"
_SPELLED = re.compile(
    rf"(?:rated |rating:? ?)?(?P<value>{_NUMBER})[ _-]?(?:stars?|[★⭐*])? ?"
    rf"(?:(?:/|out of|of|von|sur|de|su) ?(?P<scale>{_NUMBER}) ?"
    r"(?:stars?|sternen|étoiles|estrellas|stelle)?)?"
)
_DRAWN = re.compile(r"(?P<full>[★⭐*]+)(?P<half>1⁄2)?(?P<empty>[☆✩]*)")
_VERDICTS = {
    **dict.fromkeys(("recommended", "recommend", "thumbs up", "up", "positive", "pos"), True),
    **dict.fromkeys(("not recommended", "thumbs down", "down", "negative", "neg"), False),
    **dict.fromkeys(("like", "liked", "👍"), True),
    **dict.fromkeys(("dislike", "disliked", "👎"), False),
}
_THUMBS = _VERDICTS | dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)


class UnsettledScaleError(RowError):
    """A rating is above 5, and nothing has said what the scale is."""


@dataclass(frozen=True, slots=True)
class Rating:
    """A rating as written, with its scale if it names one."""

    value: float
    scale: float | None = None

    def stars(self, file_scale: float | None = None) -> float:
        """In proportion, so that 8 of 10 is 4 stars, and never below 1."""
        scale = self.scale or file_scale or STARS
        if self.value > STARS and not (self.scale or file_scale):
            raise UnsettledScaleError(f"rating {self.value:g} is not from 1 to 5")
        if scale == STARS and not 1 <= self.value <= STARS:
            raise RowError(f"rating {self.value:g} is not from 1 to 5")
        if self.value > scale:
            raise RowError(f"rating {self.value:g} is above its scale of {scale:g}")
        return self.value if scale == STARS else max(1.0, round(self.value * STARS / scale, 4))


def parse_rating(value: object) -> Rating | None:
    return _parse_text(as_text(value, "rating")[:100])


def parse_thumb(value: object) -> Rating | None:
    """Five stars for a thumb up, one for a thumb down, and None for anything else."""
    is_up = _THUMBS.get(_thumb_word(value))
    return None if is_up is None else Rating(STARS if is_up else 1, STARS)


def is_verdict(value: object) -> bool:
    """Whether this is a thumb whatever its column is called, as True and 1 are not."""
    return _thumb_word(value) in _VERDICTS


def _thumb_word(value: object) -> str:
    return as_text(value, "rating")[:100].strip().lower().replace("_", " ").replace("-", " ")


@lru_cache(maxsize=1024)
def _parse_text(text: str) -> Rating | None:
    if is_missing(text):
        return None
    if rating := _spelled(text):
        return rating
    raise RowError(f"rating {quoted(text)} is not a number of stars")


def _spelled(text: str) -> Rating | None:
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\ufe0f", "").lower().split())
    if drawn := _DRAWN.fullmatch(text.replace(" ", "")):
        full, half, empty = len(drawn["full"]), bool(drawn["half"]), len(drawn["empty"])
        return Rating(full + half / 2, max(STARS, full + half + empty) if empty else None)
    spelled = _SPELLED.fullmatch(_WORD.sub(lambda word: _WORDS[word[0]], text))
    if spelled is None:
        return None
    scale = float(spelled["scale"].replace(",", ".")) if spelled["scale"] else None
    return None if scale == 0 else Rating(float(spelled["value"].replace(",", ".")), scale)
